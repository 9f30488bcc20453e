/* The list of WADs in a level's worldspawn. */
#include "base/text.h"
#include "geom/level/level.h"

const char *surf_level_wad_list(const surf_level *level) {
    const char *list = surf_entity_value(level->entities.items, "wad");
    return list ? list : surf_entity_value(level->entities.items, "_wad");
}

bool surf_wad_next_name(const char **list, char name[SURF_WAD_NAME_SIZE]) {
    static const char ending[] = ".wad";
    while (*list && **list) {
        const char *start = *list, *end = start + strcspn(start, ";");
        *list = *end ? end + 1 : end;
        for (const char *at = start; at < end; at++)
            if (*at == '/' || *at == '\\' || *at == ':' || (*at == ' ' && at == start))
                start = at + 1;
        while (end > start && end[-1] == ' ') end--;
        size_t length = (size_t)(end - start);
        if (length == 0 || length > SURF_WAD_NAME_SIZE - sizeof ending) continue;
        memcpy(name, start, length);
        name[length] = 0;
        if (!surf_ends_with(name, ending)) memcpy(name + length, ending, sizeof ending);
        return true;
    }
    return false;
}
