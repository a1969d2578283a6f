package unpack

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mholt/archives"
)

// A gzipped file in a gzipped tar has three.
const maxLayers = 4

// Compressions are the ways in which a file can be compressed.
var Compressions = []archives.Compression{archives.Gz{}, archives.Bz2{}, archives.Xz{}, archives.Zstd{}}

// identify goes by content alone. archives.Identify would also try brotli and zlib, which have
// no true signature: it takes a file whose first word is HK for zlib.
func identify(ctx context.Context, head []byte) archives.Format {
	formats := []archives.Format{archives.Zip{}, archives.Tar{}}
	for _, compression := range Compressions {
		formats = append(formats, compression)
	}
	for _, format := range formats {
		if match, _ := format.Match(ctx, "", bytes.NewReader(head)); match.ByStream {
			return format
		}
	}
	return nil
}

// unwrap takes off layer after layer. The first archive gives up member, if that is not "".
func (f *File) unwrap(ctx context.Context, path, member string) error {
	for {
		format := identify(ctx, f.Head())
		switch {
		case format == nil && member != "":
			return fmt.Errorf("%s is neither a folder nor an archive", path)
		case format == nil:
			return nil
		case len(f.Layers) == maxLayers:
			return fmt.Errorf("the file is wrapped in more than the limit of %d layers", maxLayers)
		}
		name := strings.TrimPrefix(format.Extension(), ".")
		f.Layers = append(f.Layers, name)
		if archive, ok := format.(archives.Extractor); ok {
			if err := f.extract(ctx, archive, name, path, member); err != nil {
				return err
			}
			member = ""
			continue
		}
		inner, err := format.(archives.Decompressor).OpenReader(f.Reader)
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
		if n, l.err = l.r.Read(p); l.err != nil && !errors.Is(l.err, io.EOF) {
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
