#include "geom/level/entities.h"

#include "support/support.h"

static surf_status parse(const char *text, surf_entities *out, surf_error *err) {
    return surf_entities_parse((surf_bytes){(const uint8_t *)text, strlen(text)}, test_arena(), out,
                               err);
}

Test(entities, are_read_as_compilers_write_them) {
    surf_entities all;
    MUST(
        parse("// a comment\r\n{\r\n\"message\" \"a {b} \\\"c\\\" \xe9\"\n\"wad\" \"c:\\quake\\\"\n"
              "\"//x\" \"1\"\n\"delay\" \"\"\n\"k\" \"1\"\n\"k\" \"2\"\n}\n{ classname light }",
              &all, &err));
    cr_assert_eq(all.count, 2);
    cr_expect_str_eq(surf_entity_value(all.items, "message"), "a {b} \\\"c\\\" \xe9");
    cr_expect_str_eq(surf_entity_value(all.items, "wad"), "c:\\quake\\");
    cr_expect_str_eq(surf_entity_value(all.items, "//x"), "1");
    cr_expect_str_eq(surf_entity_value(all.items, "k"), "2");
    cr_expect_null(surf_entity_value(all.items, "delay"));
    cr_expect_str_eq(surf_entity_class(all.items), "");
    cr_expect_str_eq(surf_entity_class(all.items + 1), "light");
}

Test(entities, the_world_is_always_there_and_damage_names_its_line) {
    surf_entities all;
    MUST(parse("", &all, &err));
    cr_expect(all.count == 1 && all.items->pair_count == 0);
    MUST_FAIL(parse("{\n\"key\"\n}", &all, &err), "line 3");
    MUST_FAIL(parse("{\n\"key\" \"cut", &all, &err), "a value");
    MUST_FAIL(parse("{}\nstray", &all, &err), "line 2");
}

Test(entities, numbers_stop_at_the_first_word) {
    float numbers[3] = {7, 7, 7};
    cr_expect_eq(surf_entity_numbers(" -1.5  .25 x", numbers, 3), 2);
    cr_expect(numbers[0] == -1.5F && numbers[1] == 0.25F && numbers[2] == 7);
}
