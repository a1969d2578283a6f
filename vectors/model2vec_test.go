package vectors_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

// model2vecFile takes each tensor as its name, type, shape and bytes.
func model2vecFile(t *testing.T, tensors ...[4]string) string {
	var entries []string
	var content string
	for _, x := range tensors {
		entries = append(entries, fmt.Sprintf(`%q:{"dtype":%q,"shape":[%s],"data_offsets":[%d,%d]}`, x[0], x[1], x[2], len(content), len(content)+len(x[3])))
		content += x[3]
	}
	header := "{" + strings.Join(entries, ",") + "}"
	return store(t, pack(uint64(len(header)))+header+content)
}

func TestModel2vecMapsAndWeighsItsRows(t *testing.T) {
	table := [4]string{"embeddings", "F32", "2,2", floats(1, 2, 3, 4)}
	mapping := [4]string{"mapping", "I32", "3", pack([]int32{1, 0, 1})}
	weights := [4]string{"weights", "F64", "3", pack([]float64{2, 0.5, 1})}
	named := vectors.Options{Words: store(t, "a\nb\nc\n")}
	mustRead(t, model2vecFile(t, weights, mapping, table), named).expect(t, "a|b|c", 6, 8, 0.5, 1, 3, 4)
	mustRead(t, model2vecFile(t, table, mapping), named).expect(t, "a|b|c", 3, 4, 1, 2, 3, 4)
	rounded := [4]string{"embeddings", "I8", "3,1", pack([]int8{-127, 4, 5})}
	mustRead(t, model2vecFile(t, rounded, weights), vectors.Options{}).expect(t, "0|1|2", -254, 2, 5)
	for _, path := range []string{model2vecFile(t, table, weights), model2vecFile(t, table, [4]string{"mapping", "I64", "1", pack(int64(2))})} {
		_, err := read(t, path, vectors.Options{})
		expectError(t, err, "do not fit its embeddings")
	}
}

func TestControlVectorsAndSpacyGetACommandThatConvertsThem(t *testing.T) {
	refuse(t, "GGUF"+pack(uint32(3), uint64(2), uint64(3), uint64(20))+"general.architecture"+pack(uint32(8), uint64(13))+"controlvector", "control vector", "gguf.GGUFReader")
	pipeline := filepath.Join(t.TempDir(), "en_core_web_md-3.8.0")
	if err := os.MkdirAll(filepath.Join(pipeline, "vocab", "key2row"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{pipeline, filepath.Dir(pipeline)} {
		_, err := read(t, path, vectors.Options{})
		expectError(t, err, "spaCy pipeline", "spacy.load", pipeline)
	}
}
