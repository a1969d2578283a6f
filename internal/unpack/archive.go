package unpack

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/spelling"
)

// ChoiceError reports an archive of several files, when none of them was chosen.
type ChoiceError struct {
	Format  string // such as zip
	Choices []string
	Advice  string // how to choose
	Missed  bool   // a choice was made, but it is none of these
}

func (e *ChoiceError) Error() string {
	return fmt.Sprintf("this %s file holds %s; %s", e.Format, spelling.Few(e.Choices, "%s"), e.Advice)
}

// member is a regular file in an archive.
type member struct {
	name string
	size int64
	open func() (io.ReadCloser, error)
}

func memberName(stored string) string { return strings.TrimPrefix(path.Clean(stored), "/") }

func zipMembers(archive *io.SectionReader) (members []member, err error) {
	r, err := zip.NewReader(archive, archive.Size())
	if err != nil {
		return nil, err
	}
	r.RegisterDecompressor(zip.Deflate, flate.NewReader) // faster than the standard one
	for _, c := range Compressions {
		if c.zipMethod != 0 {
			r.RegisterDecompressor(c.zipMethod, func(packed io.Reader) io.ReadCloser {
				content, err := c.newReader(packed)
				if err != nil {
					return io.NopCloser(&layer{err: err})
				}
				return content
			})
		}
	}
	for _, file := range r.File {
		if info := file.FileInfo(); info.Mode().IsRegular() {
			members = append(members, member{memberName(file.Name), info.Size(), file.Open})
		}
	}
	return members, nil
}

func tarMembers(archive *io.SectionReader) (members []member, err error) {
	r := tar.NewReader(archive)
	for count := 1; ; count++ {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return members, nil
		} else if err != nil {
			return nil, err
		}
		if header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeGNUSparse {
			continue
		}
		members = append(members, member{memberName(header.Name), header.Size, func() (io.ReadCloser, error) {
			again := tar.NewReader(io.NewSectionReader(archive, 0, archive.Size()))
			for range count {
				if _, err := again.Next(); err != nil {
					return nil, err
				}
			}
			return io.NopCloser(again), nil
		}})
	}
}

// extract goes on reading from one member. It lists them all first, which takes seeking.
func (f *File) extract(ctx context.Context, format, outer, asked string) error {
	archive, err := f.Section(math.MaxInt64)
	if err != nil {
		return err
	}
	list := tarMembers
	if format == "zip" {
		list = zipMembers
	}
	members, err := list(archive)
	if err != nil {
		return damage(format, err)
	}
	chosen, err := choose(members, format, outer, asked)
	if err != nil {
		return err
	}
	content, err := chosen.open()
	if err != nil {
		return fmt.Errorf("%s: %w", chosen.name, err)
	}
	f.closers = append(f.closers, content)
	f.measure(ctx, &layer{r: content, name: format}, chosen.size)
	return nil
}

// Notes for people, and what macOS adds to the archives that it makes.
var notData = regexp.MustCompile(`(?i)(^|/)(__MACOSX/.*|\.[^/]*|(readme|licen[cs]e|copying|notice)[^/]*|[^/]*\.(md|pdf))$`)

// choose returns the member that was asked for, or else the only one that may hold data.
func choose(members []member, format, outer, asked string) (member, error) {
	if i := slices.IndexFunc(members, func(m member) bool { return m.name == asked }); i >= 0 {
		return members[i], nil
	}
	members = slices.DeleteFunc(members, func(m member) bool { return notData.MatchString(m.name) })
	switch {
	case len(members) == 0:
		return member{}, errors.New("the archive holds no data file")
	case len(members) == 1 && asked == "":
		return members[0], nil
	}
	failure := &ChoiceError{Format: format, Missed: asked != ""}
	for _, m := range members {
		failure.Choices = append(failure.Choices, m.name)
	}
	switch {
	case failure.Missed:
		failure.Advice = "there is no " + asked
	case outer == files.Stdin:
		failure.Advice = "choose one by saving the archive and naming it as ARCHIVE/" + members[0].name
	default:
		failure.Advice = "choose one by its path, as in " + outer + "/" + members[0].name
	}
	return member{}, failure
}
