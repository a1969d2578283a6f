package mem

import "golang.org/x/sys/unix"

func advise(data []byte) { _ = unix.Madvise(data, unix.MADV_HUGEPAGE) }
