package explorer_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/explorer"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/vectors"
)

// Each is a word of the test model, and the label of a dimension.
var awkward = []string{"<script>alert(1)</script>", "a/b", "..", "?", `"><b>x`, "#&q=%41+;", "caf\xe9", "caf\xe8", "two\nlines", " pad "}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The browser and most tests use a model of the paper's method, which has every kind of term.
var (
	fixture         = sync.OnceValues(func() (*model.Model, vectors.Chunk) { return encode(wordeq.Options{Paper: true, Size: 150}) })
	topicsFixture   = sync.OnceValues(func() (*model.Model, vectors.Chunk) { return encode(wordeq.Options{Topics: true, Size: 40}) })
	readableFixture = sync.OnceValues(func() (*model.Model, vectors.Chunk) { return encode(wordeq.Options{}) })
)

func encode(o wordeq.Options) (*model.Model, vectors.Chunk) {
	words := must(sample.Load(1500))
	for i, word := range words.Words {
		if slices.Contains(awkward, word) {
			words.Words[i] += "!"
		}
	}
	m, _, err := wordeq.Encode(context.Background(), vectors.InMemory(words), o)
	m = must(m, err)
	if o.Topics {
		return m, words
	}
	for i, word := range awkward {
		column := len(m.Labels) - 1 - i
		row := must(m.Row(m.Labels[column]))
		m.Labels[column], m.Words[row], words.Words[row] = word, word, word
	}
	return m, words
}

func newLive(t testing.TB, m *model.Model, source vectors.Source) (*explorer.Live, error) {
	live, err := explorer.NewLive(t.Context(), m, source, func(float64) {})
	if err == nil {
		t.Cleanup(func() { must(0, live.Close()) })
	}
	return live, err
}

// start serves on loopback until the test ends, and returns the address.
func start(t testing.TB, m *model.Model, live *explorer.Live) string {
	listener, done := must(net.Listen("tcp", "127.0.0.1:0")), make(chan error)
	handler := explorer.New(m, explorer.Options{Name: "test.npz", Live: live})
	go func() { done <- explorer.Serve(t.Context(), listener, handler) }()
	t.Cleanup(func() {
		client.CloseIdleConnections()
		must(0, <-done)
	})
	return "http://" + listener.Addr().String()
}

func startLive(t *testing.T) string {
	m, words := fixture()
	return start(t, m, must(newLive(t, m, vectors.InMemory(words))))
}

func startReadable(t *testing.T) string {
	m, words := readableFixture()
	return start(t, m, must(newLive(t, m, vectors.InMemory(words))))
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: crowd}}

func get(address string) (status int, body string) {
	response := must(client.Get(address))
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(must(text, errors.Join(err, response.Body.Close())))
}

type answer struct {
	Word, Label string
	Alpha       float64
	Explained   float64
	Terms       []model.Term
	Nearest     []struct {
		Word   string
		Cosine float64
	}
	Path struct{ Steps []answer }
}

func getJSON(address string) (a answer) {
	_, body := get(address)
	must(0, json.Unmarshal([]byte(body), &a))
	return a
}

func TestEveryPageIsAlsoJSON(t *testing.T) {
	site := startLive(t)
	for _, c := range []struct {
		page   string
		status int
		both   string
	}{
		{"/word?q=Monday", 200, "Friday"},
		{"/word?q=years+-+year+%2B+month&n=5", 200, "months"},
		{"/word?q=PAST-TENSE", 200, "istogram"},
		{"/dim?q=PAST-TENSE", 200, "ighest"},
		{"/dims?page=1", 200, "PAST-TENSE"},
		{"/compare?a=man&b=woman", 200, "osine"},
		{"/word?q=shcool", 404, "school"},
		{"/compare?a=man&b=shcool", 404, "school"},
		{"/dim?q=China", 404, "not a dimension"},
		{"/absent?", 404, "no such page"},
		{"/word?", 400, "type a word"},
		{"/word?q=;", 400, "percent-encoded"},
		{"/word?q=man&n=201", 400, "from 1 to 200"},
		{"/word?q=man&alpha=NaN", 400, "from 0.05 to 1"},
		{"/word?q=man&alpha=1e-9", 400, "from 0.05 to 1"},
		{"/word?q=man+-+he&alpha=0.2", 400, "a single word"},
		{"/dims?page=3", 400, "from 1 to 2"},
		{"/word?q=a" + strings.Repeat("+-+a", 100), 400, "at most 100 words"},
	} {
		twin := strings.Replace(c.page, "?", ".json?", 1)
		for _, address := range []string{c.page, twin} {
			if status, body := get(site + address); status != c.status || !strings.Contains(body, c.both) || json.Valid([]byte(body)) != (address == twin) {
				t.Errorf("%s gave %d and %s", address, status, body)
			}
		}
	}
	if status, _ := get(site + "/word?q=" + strings.Repeat("a", 300_000)); status != http.StatusRequestURITooLong {
		t.Errorf("a huge query gave %d", status)
	}
	for _, word := range awkward {
		want := model.Text(word).JSON()
		if w, d := getJSON(site+"/word.json?q="+url.QueryEscape(word)), getJSON(site+"/dim.json?q="+url.QueryEscape(word)); w.Word != want || d.Label != want {
			t.Errorf("%q came back as %q and %q", word, w.Word, d.Label)
		}
	}
}

func TestOnlyKnownHostsAreAnswered(t *testing.T) {
	m, _ := fixture()
	handler := explorer.New(m, explorer.Options{Hosts: []string{"lab.test"}})
	for host, want := range map[string]int{
		"localhost:8080": 200, "127.0.0.1": 200, "[::1]:80": 200, "LAB.test.:9": 200,
		"other.test": 403, "localhost.other.test:8080": 403, "127.0.0.1.other.test": 403, "": 403,
	} {
		for _, path := range []string{"/", "/index.json", "/static/style.css"} {
			request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
			request.Host = host
			if handler.ServeHTTP(response, request); response.Code != want {
				t.Errorf("%q%s gave %d", host, path, response.Code)
			}
		}
	}
}

func TestTheSliderAgreesWithEncode(t *testing.T) {
	for _, load := range []func() (*model.Model, vectors.Chunk){fixture, readableFixture} {
		m, words := load()
		fine := wordeq.Options{Basis: m, Only: []string{"Monday", awkward[0]}}
		fine.Alpha = 0.17
		want, _, err := wordeq.Encode(t.Context(), vectors.InMemory(words), fine)
		site := start(t, m, must(newLive(t, m, vectors.InMemory(words))))
		for row, word := range must(want, err).Words {
			e, got := want.EquationAt(row), getJSON(site+"/word.json?alpha=0.17&q="+url.QueryEscape(word))
			if got.Alpha != 0.17 || !(math.Abs(got.Explained-e.Explained) < 1e-3) || len(got.Path.Steps) != 20 || len(got.Path.Steps[0].Terms) >= len(got.Terms) {
				t.Errorf("got %v, want %v", got, e)
			}
			for _, term := range e.Terms[:min(len(e.Terms), 10)] {
				if !slices.ContainsFunc(got.Terms, func(g model.Term) bool {
					return g.Label == term.Label && math.Abs(float64(g.Weight-term.Weight)) < 0.01
				}) {
					t.Errorf("%v lacks %v", got.Terms, term)
				}
			}
		}
	}
}

func TestOtherVectorsAreRefused(t *testing.T) {
	m, words := fixture()
	mirrored := matrix.Dense{Rows: words.Vectors.Rows, Cols: words.Vectors.Cols, Data: slices.Clone(words.Vectors.Data)}
	for i := range mirrored.Rows {
		slices.Reverse(mirrored.Row(i))
	}
	for want, chunk := range map[string]vectors.Chunk{
		"not the vectors that the model was made from": {Words: words.Words, Vectors: mirrored},
		"none of its words":                            {Words: []string{"Haus"}, Vectors: words.Vectors.Slice(0, 1)},
		"have 2 numbers":                               {Words: []string{"the"}, Vectors: matrix.NewDense(1, 2)},
	} {
		if _, err := newLive(t, m, vectors.InMemory(chunk)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	few := must(newLive(t, m, vectors.InMemory(vectors.Chunk{Words: words.Words[:9], Vectors: words.Vectors.Slice(0, 9)})))
	if status, body := get(start(t, m, few) + "/word?q=Monday"); status != 200 || !strings.Contains(body, "no vector") {
		t.Errorf("a word with no vector gave %d and %s", status, body)
	}
}

func TestALearnedAtomIsNamedByTheWordsOfTheSameSign(t *testing.T) {
	site := start(t, &model.Model{
		Meta: model.Meta{Select: string(model.Learned)}, Labels: []string{"atom1"}, Words: []string{"hot", "cold"}, Error: []float32{0, 0}, Scale: []float32{1, 1},
		Atoms: matrix.Dense{Rows: 1, Cols: 1, Data: []float32{1}},
		Codes: matrix.Sparse{Cols: 1, Ends: []int64{1, 2}, Indices: []int32{0, 0}, Data: []float32{1, -1}},
	}, nil)
	if _, body := get(site + "/word?q=cold"); !strings.Contains(body, `title="atom1"><bdi>cold<`) || strings.Contains(body, ">hot<") {
		t.Error(body)
	}
}

const crowd = 50

func TestFiftyClientsGetWhatOneDoes(t *testing.T) {
	site := startLive(t)
	pages := []string{"/", "/word?q=man&alpha=0.2", "/word.json?q=he+-+man", "/dim?q=C0", "/dims", "/compare?a=he&b=she", "/complete.json?q=m"}
	want := map[string]string{}
	for _, page := range pages {
		_, want[page] = get(site + page)
	}
	var clients sync.WaitGroup
	for i := range crowd {
		clients.Go(func() {
			for k := range 2 {
				page := pages[(i+k)%len(pages)]
				if status, body := get(site + page); status != 200 || body != want[page] {
					t.Errorf("%s gave %d and another body", page, status)
				}
			}
		})
	}
	clients.Wait()
}

func TestARequestUnderWayOutlivesTheStop(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	listener, done, closed := must(net.Listen("tcp", "127.0.0.1:0")), make(chan error), make(chan struct{})
	go func() {
		done <- explorer.Serve(ctx, watched{listener, closed}, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			stop()
			<-closed
			must(io.WriteString(w, "whole"))
		}))
	}()
	_, body := get("http://" + listener.Addr().String())
	if err := <-done; err != nil || body != "whole" {
		t.Errorf("got %q and %v", body, err)
	}
}

type watched struct {
	net.Listener
	closed chan struct{}
}

func (w watched) Close() error {
	close(w.closed)
	return w.Listener.Close()
}
