#include "job/batch.h"

int exit_status_of(surf_status status) {
    return status == SURF_OK ? 0 : status == SURF_E_MEMORY || status == SURF_E_WRITE ? 3 : 2;
}
