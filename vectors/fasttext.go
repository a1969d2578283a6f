package vectors

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/wordeq/wordeq/internal/unpack"
)

const (
	fastTextMagic      = "\xba\x16\x4f\x2f"
	newestFastText     = 12
	supervisedFastText = 3 // after cbow and skip-gram
)

// fastTextSettings follows the magic and the version, or starts a file from before those.
type fastTextSettings struct {
	Width, Window          int32
	_                      [4]int32
	Loss, Model            int32
	Buckets                int32
	Shortest, Longest      int32 // subwords, in characters
	_                      int32
	_                      float64
	Entries, Words, Labels int32
	_                      int64
}

func isFastText(head []byte) bool {
	if bytes.HasPrefix(head, []byte(fastTextMagic)) {
		return true
	}
	var s fastTextSettings
	_, err := binary.Decode(head, binary.LittleEndian, &s)
	return err == nil && s.plausible()
}

func (s fastTextSettings) plausible() bool {
	return s.Width > 0 && s.Loss >= 1 && s.Loss <= 4 && s.Model >= 1 && s.Model <= supervisedFastText &&
		min(s.Buckets, s.Words, s.Labels) >= 0 && s.Entries == s.Words+s.Labels
}

// fastTextFile reads a model up to its input matrix, and keeps the first error.
type fastTextFile struct {
	*subwordModel
	file *unpack.File
	err  error
}

func (f *fastTextFile) read(value any) {
	if f.err == nil {
		f.err = binary.Read(f.file, binary.LittleEndian, value)
	}
}

func (f *fastTextFile) skip(n int64) {
	if f.err == nil {
		_, f.err = io.CopyN(io.Discard, f.file, n)
	}
}

// failure words an error met in some part of the file.
func (f *fastTextFile) failure(part string) error {
	if errors.Is(f.err, io.EOF) || errors.Is(f.err, io.ErrUnexpectedEOF) {
		f.err = errCutOff
	}
	return fmt.Errorf("%s of the fastText model: %w", part, f.err)
}

func openFastText(file *unpack.File) (format, error) {
	m := &subwordModel{}
	f := &fastTextFile{subwordModel: m, file: file}
	for _, readPart := range []func() error{f.readSettings, f.readDictionary, f.findMatrix} {
		if err := readPart(); err != nil {
			return format{}, err
		}
	}
	name := "fastText binary"
	if f.version != 0 {
		name = fmt.Sprintf("fastText binary (version %d)", f.version)
	}
	info := Info{Format: name, Width: int(m.Width), Type: "float32", Subwords: m.hasSubwords()}
	return format{Info: info, unit: "word", promised: len(m.words), exact: true, next: m.next, subwords: m}, nil
}

func (f *fastTextFile) readSettings() error {
	if bytes.HasPrefix(f.file.Head(), []byte(fastTextMagic)) {
		f.skip(int64(len(fastTextMagic)))
		f.read(&f.version)
	}
	f.read(&f.fastTextSettings)
	if f.version == 11 && f.Model == supervisedFastText {
		f.Longest = 0 // those were trained without subwords, whatever they say
	}
	switch {
	case f.err != nil:
		return f.failure("the header")
	case f.version > newestFastText:
		return fmt.Errorf("this is a fastText model of version %d, and wordeq reads up to %d; use its .vec file", f.version, newestFastText)
	case !f.plausible():
		return errors.New("the header of the fastText model is damaged")
	case f.Longest > maxSubword:
		return fmt.Errorf("subwords of %d characters are over the limit of %d", f.Longest, maxSubword)
	}
	return cmp.Or(checkShape(int(f.Words), int(f.Width)), checkShape(int(f.Entries)+int(f.Buckets), 1))
}

// readDictionary keeps the words. A classifier's labels follow them, and have no vectors.
func (f *fastTextFile) readDictionary() error {
	var pruned int64
	var quantised bool
	if f.version != 0 {
		f.read(&pruned)
	}
	for i := range f.Entries {
		var word string
		word, f.err = readWord(f.file.Reader)
		const countAndKind = 8 + 1
		f.skip(countAndKind)
		if f.err != nil {
			return f.failure(fmt.Sprintf("word %d of the %d", i+1, f.Entries))
		}
		if i < f.Words {
			f.words = append(f.words, word)
		}
	}
	if f.version != 0 {
		f.skip(8 * min(max(pruned, 0), maxRows))
		f.read(&quantised)
	}
	if quantised {
		return errors.New("this is a quantised fastText model (.ftz), which wordeq does not read; " +
			"use the .bin or .vec that it was made from, or save the output of fasttext print-word-vectors")
	}
	return nil
}

func (f *fastTextFile) findMatrix() (err error) {
	var shape [2]int64
	f.read(&shape)
	if f.err != nil {
		return f.failure("the matrix")
	}
	rows, width := int64(f.Words)+int64(f.Buckets), int64(f.Width)
	if shape != [2]int64{rows, width} {
		return fmt.Errorf("the fastText model is damaged: its matrix is %d × %d, expected %d × %d", shape[0], shape[1], rows, width)
	}
	f.rows, err = f.file.Section(4 * rows * width)
	if err == nil && f.rows.Size() < 4*rows*width {
		err = fmt.Errorf("%w: found %d rows of the fastText model's matrix, expected %d", errCutOff, f.rows.Size()/(4*width), rows)
	}
	return err
}

// readWord reads up to a NUL, which it drops.
func readWord(r *bufio.Reader) (string, error) {
	var word []byte
	for len(word) <= maxWord {
		part, err := r.ReadSlice(0)
		word = append(word, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return string(bytes.TrimSuffix(word, []byte{0})), err
		}
	}
	return "", errLongWord
}
