// The header is C++ too, and its functions link from there.

#include "fairshot.h"

int main() {
  FsNotice notice = fs_init<FsNotice>();
  return fs_server_poll_notice(FsServer{}, &notice) == FS_ERROR_STALE ? 0 : 1;
}
