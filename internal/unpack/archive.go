package unpack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mholt/archives"
)

// ChoiceError reports a file that holds several things, when none of them was chosen.
type ChoiceError struct {
	Format  string // such as zip
	Choices []string
	Advice  string // how to choose
	Missed  bool   // a choice was made, but it is none of these
}

func (e *ChoiceError) Error() string {
	const most = 8
	list := strings.Join(e.Choices[:min(len(e.Choices), most)], ", ")
	if len(e.Choices) > most {
		list += fmt.Sprintf(" and %d more, which wordeq info lists", len(e.Choices)-most)
	}
	return fmt.Sprintf("this %s file holds %s; %s", e.Format, list, e.Advice)
}

// Notes for people, and what macOS adds to the archives that it makes.
var paperwork = regexp.MustCompile(`(?i)(^|/)(__MACOSX/.*|\.[^/]*|(readme|licen[cs]e|copying|notice)[^/]*|[^/]*\.(md|pdf))$`)

// extract goes on reading from one member. It lists them all first, which takes seeking.
func (f *File) extract(ctx context.Context, format archives.Extractor, name, outer, member string) error {
	archive, err := f.Section(math.MaxInt64)
	if err != nil {
		return err
	}
	walk := func(visit func(member string, file archives.FileInfo) error) error {
		return format.Extract(ctx, io.NewSectionReader(archive, 0, archive.Size()), func(_ context.Context, file archives.FileInfo) error {
			if !file.Mode().IsRegular() {
				return nil
			}
			return visit(strings.TrimPrefix(path.Clean(file.NameInArchive), "/"), file)
		})
	}
	var members []string
	if err := walk(func(member string, _ archives.FileInfo) error {
		members = append(members, member)
		return nil
	}); err != nil {
		return damage(name, err)
	}
	if member, err = choose(members, name, outer, member); err != nil {
		return err
	}
	return walk(func(other string, file archives.FileInfo) error {
		if other != member {
			return nil
		}
		content, err := file.Open()
		if err != nil {
			return err
		}
		f.closers = append(f.closers, content)
		f.measure(ctx, &layer{r: content, name: name}, file.Size())
		return fs.SkipAll // which leaves a tar at the member's first byte
	})
}

// choose returns the member that was asked for, or else the only one that is not paperwork.
func choose(members []string, format, outer, asked string) (string, error) {
	if slices.Contains(members, asked) {
		return asked, nil
	}
	members = slices.DeleteFunc(members, paperwork.MatchString)
	switch {
	case len(members) == 0:
		return "", errors.New("the archive holds no data file")
	case len(members) == 1 && asked == "":
		return members[0], nil
	case asked != "":
		return "", &ChoiceError{format, members, "there is no " + asked, true}
	case outer == Stdin:
		return "", &ChoiceError{format, members, "choose one by saving the archive and naming it as ARCHIVE/" + members[0], false}
	}
	return "", &ChoiceError{format, members, "choose one by its path, as in " + outer + "/" + members[0], false}
}
