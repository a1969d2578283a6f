package vectors

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/matrix"
)

// LastNorm is what a decoder applies to its last state, before the output table.
type LastNorm string

// The norms that are folded into an output table. A norm's bias moves all states alike, so it is left out.
const (
	LayerNorm   LastNorm = "LayerNorm" // the rows are multiplied by the gain, and centred across the width
	RMSNorm     LastNorm = "RMSNorm"   // the rows are multiplied by the gain
	UnknownNorm LastNorm = "unknown"   // the rows are as they are stored
)

// family is the last norm of some architectures.
type family struct {
	norm    LastNorm
	plusOne bool   // the gain is 1 + the stored weight
	types   string // each is a model_type of config.json
}

// These are as the modeling files of transformers 5.27 compute them. Nothing in a checkpoint tells
// the last two apart, and later Gemmas and Qwens changed sides, so no other type is guessed.
var families = []family{
	{LayerNorm, false, "gpt2 gpt_neo gptj gpt_neox gpt_bigcode opt bloom falcon phi stablelm starcoder2 cohere cohere2"},
	{RMSNorm, false, "llama llama4_text mistral ministral mixtral qwen2 qwen2_moe qwen3 qwen3_moe phi3 olmo2 olmo3 olmoe " +
		"granite smollm3 gpt_oss deepseek_v3 gemma3n_text gemma4_text mamba"},
	{RMSNorm, true, "gemma gemma2 gemma3 gemma3_text qwen3_next qwen3_5_text qwen3_5_moe_text"},
}

const textModules = `^((model|language_model|transformer|gpt_neox|backbone|decoder)\.)*`

var (
	headName = regexp.MustCompile(textModules + `(lm_head|embed_out)\.weight$`)
	normName = regexp.MustCompile(textModules + `(ln_f|norm|norm_f|final_layer_norm|final_layernorm)\.weight$`)
	// These two names tell the norm without a config.json.
	layerNormName = regexp.MustCompile(`^((transformer\.)?ln_f|gpt_neox\.final_layer_norm)\.weight$`)
	decoderClass  = regexp.MustCompile(`(ForCausalLM|LMHeadModel)$`)
)

// modelConfig is part of a config.json.
type modelConfig struct {
	Type           string       `json:"model_type"`
	Classes        []string     `json:"architectures"`
	Tied           *bool        `json:"tie_word_embeddings"`
	EncoderDecoder bool         `json:"is_encoder_decoder"`
	Text           *modelConfig `json:"text_config"` // of a model that also sees or hears
}

// config is zero if the file is absent or damaged, and the architecture is then reported as unknown.
func (f *folder) config() (c modelConfig) {
	if text, err := os.ReadFile(f.path("config.json")); err != nil || json.Unmarshal(text, &c) != nil {
		return modelConfig{}
	}
	if c.Text != nil {
		c.Type, c.Tied = cmp.Or(c.Text.Type, c.Type), cmp.Or(c.Tied, c.Text.Tied)
	}
	return c
}

func (c modelConfig) isTied() bool { return c.Tied != nil && *c.Tied }

// outputTable is how a folder's logits are computed. It is zero if the folder is not a decoder's.
type outputTable struct {
	family
	head     string    // the table's tensor, or "" if it is the input table
	normName string    // the tensor of the gain
	gain     []float32 // nil under UnknownNorm
	doubt    string    // why the norm is unknown
}

// findOutput reads a decoder's last norm, and finds its output table.
func (f *folder) findOutput(ctx context.Context) (*outputTable, error) {
	tensors, err := f.tensors(ctx)
	if err != nil {
		return nil, err
	}
	_, shardOf, _ := f.weights(ctx) // which has just succeeded
	names := slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(tensors)), maps.Keys(shardOf))))
	first := func(match func(string) bool) string {
		if i := slices.IndexFunc(names, match); i >= 0 {
			return names[i]
		}
		return ""
	}
	c := f.config()
	t := &outputTable{head: first(headName.MatchString), normName: first(normName.MatchString)}
	if i := slices.IndexFunc(families, func(f family) bool { return slices.Contains(strings.Fields(f.types), c.Type) }); i >= 0 {
		t.family = families[i]
	} else if c.Type == "" && layerNormName.MatchString(t.normName) {
		t.norm = LayerNorm
	}
	isDecoder := t.norm != "" || t.head != "" || slices.ContainsFunc(c.Classes, decoderClass.MatchString) ||
		t.normName != "" && first(isInputTable) != "" && (c.Type == "" || c.Text != nil)
	// The vectors of a sentence encoder have been through the norm, and never meet the output table.
	if !isDecoder || c.EncoderDecoder || len(f.files(".", "modules.json")) > 0 {
		return &outputTable{}, nil
	}
	switch {
	case c.isTied() && first(isInputTable) != "":
		t.head = "" // whose shard need not have been downloaded
	case t.head == "" && c.Tied != nil && !*c.Tied:
		return nil, fmt.Errorf("config.json says that the model has an output table of its own, and %w; download all its shards", ErrNoOutputTable)
	}
	switch {
	case t.norm == "" && c.Type == "":
		t.norm, t.doubt = UnknownNorm, "no config.json names the architecture"
	case t.norm == "":
		t.norm, t.doubt = UnknownNorm, fmt.Sprintf("the architecture %.40q is unknown", c.Type)
	case t.normName == "":
		t.norm, t.doubt = UnknownNorm, "the folder lacks its weights"
	default:
		err = t.readGain(ctx, f)
	}
	return t, err
}

func (t *outputTable) readGain(ctx context.Context, f *folder) error {
	wish := tensorWish{tensor: t.normName}
	path, _, err := f.find(ctx, wish)
	if err != nil {
		return fmt.Errorf("the last norm, %s, is needed too: %w", t.normName, err)
	}
	file, err := unpack.Open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	a, err := newArray(file, wish)
	if err != nil {
		return err
	}
	weights, err := a.Read(a.rows)
	t.gain = weights.Data
	for k := 0; t.plusOne && k < len(t.gain); k++ {
		t.gain[k]++
	}
	return err
}

// apply makes an array fold the norm into its rows, and say what it is.
func (t *outputTable) apply(a *Array) error {
	name := a.info.Tensor
	a.norm, a.gain = t.norm, t.gain
	switch {
	case t.norm == "" && isInputTable(name):
		a.notices = append(a.notices, fmt.Sprintf("took the input table, %.80s, since this is not a decoder's folder", name))
	case t.norm == "":
	case t.norm == UnknownNorm:
		a.notices = append(a.notices, fmt.Sprintf("took the output table, %.80s, without the last norm, since %s", name, t.doubt))
	case len(t.gain) != a.info.Width:
		return fmt.Errorf("%s has %d numbers, and a row of %.80s has %d", t.normName, len(t.gain), name, a.info.Width)
	default:
		a.notices = append(a.notices, fmt.Sprintf("took the output table, %.80s, with the last %s, %s, folded in", name, t.norm, t.normName))
	}
	return nil
}

// foldNorm makes each row w into the vector whose dot product with a state h is w·norm(h), but for
// the norm's bias and its positive scale.
func (a *Array) foldNorm(m matrix.Dense) {
	if a.gain == nil {
		return
	}
	for row := range slices.Chunk(m.Data, m.Cols) {
		var sum float32
		for k, g := range a.gain {
			row[k] *= g
			sum += row[k]
		}
		if a.norm == LayerNorm {
			mean := sum / float32(m.Cols)
			for k := range row {
				row[k] -= mean
			}
		}
	}
}
