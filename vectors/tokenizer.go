package vectors

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// tokenizerFile is the part of a tokenizer.json that names rows.
type tokenizerFile struct {
	Model struct {
		Vocab        json.RawMessage
		Prefix       string `json:"continuing_subword_prefix"`
		Suffix       string `json:"end_of_word_suffix"`
		ByteFallback bool   `json:"byte_fallback"`
	}
	Added []struct {
		ID      int
		Content string
	} `json:"added_tokens"`
	Normalizer   *step
	PreTokenizer *step `json:"pre_tokenizer"`
	Decoder      *step
}

// step is a normalizer, a pre-tokenizer or a decoder, or a sequence of them.
type step struct {
	Type           string
	Replacement    string // of Metaspace
	Prefix, Suffix string // of WordPiece, and of BPEDecoder
	Pattern        struct{ String string }
	Content        string // what Replace puts for Pattern

	Normalizers, Pretokenizers, Decoders []*step
}

// declare adds what a step says of the spelling of tokens.
func (s *step) declare(n *notation, decoding bool) {
	if s == nil {
		return
	}
	switch {
	case s.Type == "ByteLevel":
		n.byteLevel = true
	case s.Type == "ByteFallback":
		n.byteFallback = true
	case s.Type == "Metaspace":
		n.space = cmp.Or(s.Replacement, sentencePieceSpace)
	case s.Type == "WordPiece":
		n.prefix = cmp.Or(n.prefix, s.Prefix)
	case s.Type == "BPEDecoder":
		n.suffix = cmp.Or(n.suffix, s.Suffix)
	case s.Type == "Replace" && decoding && s.Content == " ":
		n.space = cmp.Or(n.space, s.Pattern.String)
	case s.Type == "Replace" && !decoding && s.Pattern.String == " ":
		n.space = s.Content
	}
	for _, inner := range slices.Concat(s.Normalizers, s.Pretokenizers, s.Decoders) {
		inner.declare(n, decoding)
	}
}

// notation returns what the file declares. One that was saved with no decoder still says how it
// splits text.
func (t *tokenizerFile) notation(tokens []string) notation {
	n := notation{prefix: t.Model.Prefix, suffix: t.Model.Suffix, byteFallback: t.Model.ByteFallback}
	t.Normalizer.declare(&n, false)
	t.PreTokenizer.declare(&n, false)
	t.Decoder.declare(&n, true)
	switch {
	case n.byteLevel || n.space != "" || n.prefix != "" || n.suffix != "":
		return n
	case t.Decoder == nil && t.PreTokenizer == nil:
		return inferNotation(tokens)
	}
	return notation{}
}

// parseJSON reads a list of names, a vocab.json or a tokenizer.json. The tokens in added, by id,
// are those that a model's folder lists in a file of their own.
func parseJSON(text []byte, added map[int]string) (*vocabulary, error) {
	var file tokenizerFile
	// A vocab.json may have the tokens "model" and "decoder", which are then of the wrong type.
	err := json.Unmarshal(text, &file)
	if _, damaged := errors.AsType[*json.SyntaxError](err); damaged {
		return nil, fmt.Errorf("the JSON is cut off or damaged: %w", err)
	}
	var names []string
	ids, notationOf := text, inferNotation
	switch isTokenizer := file.Model.Vocab != nil; {
	case isTokenizer && err != nil:
		return nil, fmt.Errorf("the tokenizer is damaged: %w", err)
	case isTokenizer:
		ids, notationOf, added = file.Model.Vocab, file.notation, map[int]string{}
		for _, token := range file.Added {
			added[token.ID] = token.Content
		}
	case json.Unmarshal(text, &names) == nil:
		return &vocabulary{names: inferNotation(names).spell(names, nil)}, nil
	}
	byID, err := parseIDs(ids)
	if err != nil {
		return nil, err
	}
	return newVocabulary(byID, added, notationOf)
}

// parseIDs reads a map of tokens to ids or of ids to tokens, or a Unigram model's list of tokens
// with their scores.
func parseIDs(text []byte) (map[int]string, error) {
	byID := map[int]string{}
	var scored [][1]string // the scores are dropped
	var ids map[string]int
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) && json.Unmarshal(text, &scored) == nil:
		for id, token := range scored {
			byID[id] = token[0]
		}
	case json.Unmarshal(text, &ids) == nil:
		for token, id := range ids {
			if other, taken := byID[id]; taken {
				return nil, fmt.Errorf("%.40q and %.40q both name row %d", min(token, other), max(token, other), id)
			}
			byID[id] = token
		}
	case json.Unmarshal(text, &byID) != nil:
		return nil, errors.New("this JSON is not a list of names, a vocab.json that maps them to rows, or a tokenizer.json")
	}
	return byID, nil
}

// A file of tiktoken's starts with the tokens of one byte.
var tiktokenStart = regexp.MustCompile(`^\s*[A-Za-z0-9+/]{2}== \d+\s+[A-Za-z0-9+/]+=* \d+\s`)

// parseTiktoken reads lines of a token's bytes, in base64, and its rank, which is its id.
func parseTiktoken(text string, added map[int]string) (*vocabulary, error) {
	byID := map[int]string{}
	for i, line := range strings.Split(text, "\n") {
		encoded, rank, _ := strings.Cut(strings.TrimSpace(line), " ")
		token, tokenErr := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		id, idErr := strconv.Atoi(rank)
		if _, taken := byID[id]; encoded != "" && (tokenErr != nil || idErr != nil || taken) {
			return nil, fmt.Errorf("line %d: %.60q is not a token in base64 with a rank of its own", i+1, line)
		} else if encoded != "" {
			byID[id] = string(token)
		}
	}
	return newVocabulary(byID, added, func([]string) notation { return notation{space: " "} })
}
