package vectors_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

// counting returns the values of a matrix of one column, whose rows hold their numbers.
func counting(rows int) (values []float32) {
	for i := range rows {
		values = append(values, float32(i))
	}
	return values
}

func countingMatrix(t testing.TB, rows int) string {
	return store(t, npyFile(false, counting(rows), rows, 1))
}

func toJSON(t testing.TB, value any) string {
	text, err := json.Marshal(value)
	must(t, err)
	return string(text)
}

// vocabJSON gives the tokens ids in order, and leaves out those of empty ones.
func vocabJSON(t testing.TB, tokens ...string) string {
	ids := map[string]int{}
	for id, token := range tokens {
		if token != "" {
			ids[token] = id
		}
	}
	return toJSON(t, ids)
}

func fillers(count int) (tokens []string) {
	for i := range count {
		tokens = append(tokens, fmt.Sprint("w", i))
	}
	return tokens
}

func TestTokensAreSpelledAsTheFileDeclares(t *testing.T) {
	const (
		byteLevel = `"decoder": {"type": "ByteLevel"}`
		metaspace = `"decoder": {"type": "Metaspace", "replacement": "▁"}`
		llama     = `"decoder": {"type": "Sequence", "decoders": [{"type": "Replace", "pattern": {"String": "▁"}, "content": " "},
			{"type": "ByteFallback"}, {"type": "Fuse"}, {"type": "Strip", "content": " ", "start": 1}]}`
	)
	for name, c := range map[string]struct{ outside, inside, tokens, want string }{
		"few spaces":       {byteLevel, "", "æĿ±äº¬|ãģ®|ing|ãģ®å", "東京|の|##ing|##の\xe5"},
		"only a splitter":  {`"pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Split", "pattern": {"Regex": " ?"}}, {"type": "ByteLevel"}]}`, "", "Ġa|Ċ", "a|\n"},
		"added":            {byteLevel + `, "added_tokens": [{"id": 2, "content": "covid19"}, {"id": 3, "content": "[PAD]"}, {"id": 4, "content": "café"}]`, "", "Ġa|b", "a|##b|covid19|[PAD]|café"},
		"added and known":  {byteLevel + `, "added_tokens": [{"id": 1, "content": "covid"}]`, "", "Ġcovid|covid", " covid|covid"},
		"CLIP":             {byteLevel, `, "end_of_word_suffix": "</w>", "continuing_subword_prefix": ""`, "king|king</w>|cafÃ©</w>|<start>", "##king|king|café|<start>"},
		"GPT-1":            {`"decoder": {"type": "BPEDecoder", "suffix": "</w>"}`, "", "king|king</w>|café</w>|<unk>", "##king|king|café|<unk>"},
		"no spaces":        {metaspace, "", "▁医院|医院|▁東京|ภาษา|학교|▁학교|。", " 医院|医院|東京|ภาษา|##학교|학교|##。"},
		"another mark":     {`"decoder": {"type": "Metaspace", "replacement": "_"}`, "", "_a|a|▁b", "a|##a|##▁b"},
		"byte fallback":    {llama, "", "<0x0A>|<0x41>|<0xE6>|A|▁A|▁▁", "\n|<0x41>|##\xe6|##A|A|  "},
		"only normalizer":  {`"normalizer": {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}`, "", "▁a|<0x0A>", "a|<0x0A>"},
		"WordPiece":        {`"decoder": {"type": "WordPiece", "prefix": "##"}`, "", "[UNK]|#|##|###|##s|医|##医|Ġa|▁a", "[UNK]|#|##|###|##s|医|##医|Ġa|▁a"},
		"another prefix":   {`"decoder": null`, `, "continuing_subword_prefix": "@@"`, "walk|@@ing", "walk|##ing"},
		"words of Maltese": {`"pre_tokenizer": {"type": "Whitespace"}`, "", "Ġgantija|Ġ|ilma", "Ġgantija|Ġ|ilma"},
	} {
		t.Run(name, func(t *testing.T) {
			tokens, want := strings.Split(c.tokens, "|"), strings.Split(c.want, "|")
			file := fmt.Sprintf("{\n %s,\n \"model\": {\"vocab\": %s%s}\n}", c.outside, vocabJSON(t, tokens...), c.inside)
			got := mustRead(t, countingMatrix(t, len(want)), vectors.Options{Words: store(t, file)})
			if !slices.Equal(got.words, want) || got.notices != "" {
				t.Errorf("got %q and notices %q, want %q", got.words, got.notices, want)
			}
		})
	}
}

func TestTokensOfAFileThatDeclaresNothing(t *testing.T) {
	for name, c := range map[string]struct{ tokens, want, filler string }{
		"byte-level":    {"Ġ|Ġthe|æĿ±äº¬|[PAD]", " |the|東京|[PAD]", "##w0"},
		"SentencePiece": {"▁|▁the|医院|<s>", " |the|医院|<s>", "##w0"},
		"GPT-1":         {"</w>|king</w>|king", " |king|##king", "##w0"},
		"Maltese":       {"Ġ|Ġgantija|żiemel|café", "Ġ|Ġgantija|żiemel|café", "w0"},
		"BERT":          {"▁|##▁|##s|model|decoder", "▁|##▁|##s|model|decoder", "w0"},
	} {
		tokens := append(strings.Split(c.tokens, "|"), fillers(100)...)
		for _, file := range []string{vocabJSON(t, tokens...), toJSON(t, tokens)} {
			got := mustRead(t, countingMatrix(t, len(tokens)), vectors.Options{Words: store(t, file)})
			if want := c.want + "|" + c.filler + "|"; !strings.HasPrefix(strings.Join(got.words, "|"), want) {
				t.Errorf("%s: got %q, want %q", name, got.words[:6], want)
			}
		}
	}
	for file, want := range map[string]string{
		"<unk>\t0\n▁king\t-3.5\n\"\t-4\n":       `<unk>|king|##"`,
		"<pad>\t0\r\n▁\t-0\r\n12\t-1\r\n":       "<pad>| |##12",
		"[PAD]\n[UNK]\n##s\n":                   "[PAD]|[UNK]|##s",
		`{"2": "c", "0": "a", "1": "new york"}`: "a|new york|c",
	} {
		mustRead(t, countingMatrix(t, 3), vectors.Options{Words: store(t, file)}).expect(t, want, 0, 1, 2)
	}
	_, err := read(t, countingMatrix(t, 3), vectors.Options{Words: store(t, "\n\x0e\n\x05<unk>\x15\x00\x00\x00\x00\x18\x02")})
	expectError(t, err, "SentencePiece model", "tokenizer.json")
}

func TestATableAndItsTokenizerMayDifferALittle(t *testing.T) {
	tokens := fillers(100)
	gap := slices.Clone(tokens)
	gap[40] = ""
	bert := "[PAD]\n[UNK]\n##s\n" + strings.Join(tokens[3:], "\n")
	for name, c := range map[string]struct {
		file       string
		rows, kept int
		row        int
		name       string
		notice     string
	}{
		"padding":           {vocabJSON(t, tokens...), 102, 100, 99, "w99", "as padding, past the last token"},
		"padded vocab.txt":  {bert, 102, 100, 99, "w99", "as padding"},
		"more tokens":       {vocabJSON(t, tokens...), 99, 99, 98, "w98", `no row: 1, the first "w99"`},
		"an unused id":      {vocabJSON(t, gap...), 100, 100, 41, "w41", "the first named <row_40>"},
		"row 0 for padding": {`{"a": 1, "b": 2}`, 3, 3, 1, "a", "the first named <row_0>"},
	} {
		got := mustRead(t, countingMatrix(t, c.rows), vectors.Options{Words: store(t, c.file)})
		if !slices.Equal(got.values, counting(c.kept)) || got.words[c.row] != c.name || !strings.Contains(got.notices, c.notice) {
			t.Errorf("%s: got %d rows, %q in row %d and notices %q", name, len(got.words), got.words[c.row], c.row, got.notices)
		}
	}
	gap[41], gap[42] = "", ""
	for _, c := range []struct {
		file  string
		rows  int
		cause string
	}{
		{vocabJSON(t, tokens...), 103, "has 103 rows"},
		{vocabJSON(t, tokens...), 98, "has 98 rows"},
		{vocabJSON(t, gap...), 100, "nothing names row 40"},
		{toJSON(t, tokens), 101, "has 100 names"}, // a list has no ids to say which row lacks a name
		{strings.Join(tokens, "\n"), 101, "has 100 names"},
		{`{"a": 0, "b": 4000000000}`, 2, "cannot be rows"},
		{`{"a": 0, "b": -1}`, 2, "cannot be rows"},
	} {
		_, err := read(t, countingMatrix(t, c.rows), vectors.Options{Words: store(t, c.file)})
		expectError(t, err, c.cause)
	}
}
