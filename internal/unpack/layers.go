package unpack

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
)

// A gzipped file in a gzipped tar has three.
const maxLayers = 4

// IsSafetensors reports whether a file starts as that format does: 8 bytes of length, then JSON.
// The format has no magic, and the length may look like that of any other.
func IsSafetensors(head []byte) bool {
	return len(head) > 9 && string(head[6:9]) == "\x00\x00{"
}

// IsPyTorch reports whether a file is from torch.save: a zip that starts with the pickle, or the older
// format, which starts with a pickled magic number.
func IsPyTorch(head []byte) bool {
	const nameLengthAt, nameAt = 26, 30 // in a zip's first header
	if len(head) > nameAt && bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		end := nameAt + int(binary.LittleEndian.Uint16(head[nameLengthAt:]))
		return bytes.HasSuffix(head[:min(end, len(head))], []byte("/data.pkl"))
	}
	return bytes.HasPrefix(head, []byte("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"))
}

// identify returns the name of a file's outer layer, or "", and its compression unless it is an archive.
func identify(head []byte) (name string, compression *Compression) {
	if IsSafetensors(head) || IsPyTorch(head) {
		return "", nil
	}
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06")) {
		return "zip", nil
	}
	if _, err := tar.NewReader(bytes.NewReader(head)).Next(); err == nil {
		return "tar", nil
	}
	start := hex.EncodeToString(head[:min(len(head), 16)])
	for _, c := range Compressions {
		if c.magic.MatchString(start) {
			return c.Name, &c
		}
	}
	return "", nil
}

// unwrap takes off layer after layer. The first archive gives up member, if that is not "".
func (f *File) unwrap(ctx context.Context, path, member string) error {
	for {
		name, compression := identify(f.Head())
		switch {
		case name == "" && member != "":
			return fmt.Errorf("%s is neither a folder nor an archive", path)
		case name == "":
			return nil
		case len(f.Layers) == maxLayers:
			return fmt.Errorf("the file is wrapped in more than the limit of %d layers", maxLayers)
		}
		f.Layers = append(f.Layers, name)
		if compression == nil {
			if err := f.extract(ctx, name, path, member); err != nil {
				return err
			}
			member = ""
			continue
		}
		inner, err := compression.newReader(f.Reader)
		if err != nil {
			return damage(name, err)
		}
		f.closers = append(f.closers, inner)
		f.Reader, f.plain = bufio.NewReaderSize(&layer{r: inner, name: name}, bufferSize), nil
	}
}

// layer names itself in its errors, and repeats them, since a Peek may swallow the first.
type layer struct {
	r    io.Reader
	name string
	err  error
}

func (l *layer) Read(p []byte) (n int, err error) {
	if l.err == nil {
		n, l.err = l.r.Read(p)
		if l.err != nil && !errors.Is(l.err, io.EOF) {
			l.err = damage(l.name, l.err)
		}
	}
	return n, l.err
}

// damage hides io.ErrUnexpectedEOF, which a reader above would take for the content's own end.
func damage(layer string, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the %s data is cut off", layer)
	}
	return fmt.Errorf("the %s data is cut off or damaged: %w", layer, err)
}
