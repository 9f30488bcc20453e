#include "base/hash.h"
#include "sys/os.h"
#include "sys/windows/wide.h"

/* Ctrl-C concerns the whole process. */
static SRWLOCK gate = SRWLOCK_INIT;
static void (*tidy_up)(void);

uint32_t os_machine(void) {
    char name[MAX_COMPUTERNAME_LENGTH + 1] = "";
    GetComputerNameA(name, &(DWORD){sizeof name});
    return surf_seed(0, name);
}

long os_process(void) {
    return (long)GetCurrentProcessId();
}

bool os_process_has_ended(long process) {
    HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)process);
    if (!handle) return GetLastError() == ERROR_INVALID_PARAMETER;
    bool ended = WaitForSingleObject(handle, 0) == WAIT_OBJECT_0;
    CloseHandle(handle);
    return ended;
}

/* Wine's own handler would end the process with status 0. */
static BOOL WINAPI on_console_event(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&gate);
    tidy_up();
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

void os_on_interrupt(void (*tidy)(void)) {
    tidy_up = tidy;
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

void os_hold_interrupts(void) {
    AcquireSRWLockShared(&gate);
}

void os_allow_interrupts(void) {
    ReleaseSRWLockShared(&gate);
}
