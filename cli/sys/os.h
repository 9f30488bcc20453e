/* The system's own calls, for the rest of this folder. posix/ and windows/ each supply these and
 * host.h. Paths are UTF-8, and a call that returns an int gives 0 or an errno. */
#ifndef CLI_SYS_OS_H
#define CLI_SYS_OS_H

#include "sys/file.h"

#ifdef _WIN32
#define OS_HAS_DRIVES true /* and takes `\` for `/` */
#define OS_QUOTA ENOSPC
#else
#define OS_HAS_DRIVES false
#define OS_QUOTA EDQUOT
#endif

typedef struct os_entry {
    file_stamp stamp; /* of what a link leads to; absent for a broken one */
    bool is_link;
    bool is_own; /* this user may set its times */
} os_entry;

int os_look(const char *path, os_entry *out);
/* Absolute, with links resolved and `/` between the parts. NULL if it is not there. */
const char *os_real_path(surf_arena *arena, const char *path);
/* Calls `visit`, until that returns false, with each entry but `.` and `..`. */
int os_list(const char *folder, bool (*visit)(void *user, folder_entry entry), void *user);

typedef intptr_t os_file;
typedef enum os_access { OS_READ, OS_CREATE, OS_WRITE_EXISTING } os_access;

int os_open(const char *path, os_access access, os_file *out);
int os_look_open(os_file file, file_stamp *out);
/* These two may move fewer bytes than `size`; a read of none is the end. */
int os_read(os_file file, void *to, size_t size, size_t *done);
int os_write(os_file file, const void *from, size_t size, size_t *done);
int os_close(os_file file);

static inline int os_write_all(os_file file, surf_bytes bytes) {
    int cause = 0;
    for (size_t done = 0, wrote; done < bytes.size && !cause; done += wrote)
        cause = os_write(file, bytes.data + done, bytes.size - done, &wrote);
    return cause;
}

/* A temporary file to write and then map, which goes when it is closed and unmapped. */
int os_open_nameless(os_file *out);
/* The start of such a file, to read; NULL if it cannot be mapped. The file may then be closed. */
const uint8_t *os_map(os_file file, size_t size);
/* Takes a mapping's pages out of the process, until they are read again. */
void os_page_out(const uint8_t *mapped, size_t size);
void os_unmap(const uint8_t *mapped, size_t size);

int os_make_folder(const char *path);
int os_remove_folder(const char *path);
int os_remove(const char *path);
/* In one step, over whatever is there. */
int os_rename(const char *from, const char *to);
int os_link(const char *existing, const char *added);
#define OS_NOW (-1)
/* Sets the time of last change, in seconds since 1970. */
int os_set_time(const char *path, int64_t seconds);

/* Tells apart the machines, and containers, whose process numbers may meet in one folder. */
uint32_t os_machine(void);
long os_process(void);
bool os_process_has_ended(long process);

/* From then on an interrupt calls `tidy`, on a thread of its own, before it ends the process. */
void os_on_interrupt(void (*tidy)(void));
/* An interrupt waits while any thread is between these two. */
void os_hold_interrupts(void);
void os_allow_interrupts(void);

#endif
