package vectors_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

func TestJSONLinesOfEmbeddings(t *testing.T) {
	batch := func(name string, embeddings ...string) string {
		for i, embedding := range embeddings {
			embeddings[i] = fmt.Sprintf(`{"object": "embedding", "index": %d, "embedding": %s}`, i, embedding)
		}
		return fmt.Sprintf(`{"id": "batch_req_1", "custom_id": %q, "response": {"status_code": 200, "body": {"object": "list", "data": [%s]}}, "error": null}`+"\n",
			name, strings.Join(embeddings, ", "))
	}
	packed := `"` + base64.StdEncoding.EncodeToString([]byte(floats(0.25, 2))) + `"`
	for text, want := range map[string]string{
		batch("a", "[0.5, -1]") + batch("b c", packed): "a|b c",
		batch("a", "[0.5, -1]", "[2.5e-1, 2]"):         "a#0|a#1",
		"\ufeff{\"id\":7,\"body\":\"x\",\"text\":\"a\",\"embedding\":[0.5,-1]}\r\n\r\n{\"id\":12345678,\"Vector\":[0.25,2]}": "a|12345678",
		`{"embedding":[0.5,-1]}` + "\n" + `{"embedding":"[0.25, 2]"}`:                                                        "<row_0>|<row_1>",
	} {
		mustRead(t, store(t, text), vectors.Options{}).expect(t, want, 0.5, -1, 0.25, 2)
	}
	good := batch("a", "[0.5, -1]")
	refuse(t, good+`{"custom_id": "b", "response": null, "error": {"code": "expired"}}`, "line 2", "request failed")
	refuse(t, good+batch("b", "[1, 2, 3]"), "line 2", "found 3 numbers, expected 2")
	refuse(t, good+batch("b", "[1, null]"), "line 2", `holds "null"`)
	refuse(t, good+batch("b", "[[1], [2]]"), "line 2", "list of lists")
	refuse(t, good+good[:50], "line 2", "cut off")
}

func TestTiktokenNamesAreDecoded(t *testing.T) {
	var text strings.Builder
	for rank, token := range []string{"!", "\n", "ing", " king", "\xe4\xb8", " "} {
		fmt.Fprintf(&text, "%s %d\r\n", base64.StdEncoding.EncodeToString([]byte(token)), rank)
	}
	got := mustRead(t, countingMatrix(t, 6), vectors.Options{Words: store(t, text.String())})
	got.expect(t, "##!|\n|##ing|king|##\xe4\xb8| ", counting(6)...)
	_, err := read(t, countingMatrix(t, 7), vectors.Options{Words: store(t, text.String()+"YQ== 2\n")})
	expectError(t, err, "line 7", "rank of its own")
}
