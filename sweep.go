package wordeq

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Method is one curve of a sweep.
type Method struct {
	Name    string
	Learned bool // as [Learn] does, with new atoms at each α
	Options      // its Alpha, Notice and Progress are the sweep's to set
}

// Plan says what to sweep.
type Plan struct {
	Alphas  []float64
	Methods []Method
	Sample  int // encode only this many words, drawn with a fixed seed; 0 means all

	// Each is given every model in turn, and may keep it. It may be nil.
	Each     func(Point, *model.Model) error
	Notice   func(text string)                 // may be nil
	Progress func(stage string, share float64) // may be nil
}

// Point sums up the model of one method at one α. Its figures are means over the words.
type Point struct {
	Method        string  `json:"method"`
	Alpha         float64 `json:"alpha"`
	Words         int     `json:"words"`
	Terms         float64 `json:"terms"`
	TermsWithAxes float64 `json:"terms_with_axes"`
	Error         float64 `json:"error"`          // ‖y − xB‖²
	RescaledError float64 `json:"rescaled_error"` // between the unit vector and the stored code's
	Empty         float64 `json:"empty"`          // the share with no term but the axes
	Unconverged   float64 `json:"unconverged"`    // a share
	Backend       string  `json:"backend"`
	Seconds       float64 `json:"seconds"` // of solving
}

// Sweep reads a source once, and holds it in memory. For each method it encodes the words from the
// largest α to the smallest, each solve starting from the last. Methods that would build the same
// basis share it.
func Sweep(ctx context.Context, source vectors.Source, plan Plan) ([]Point, error) {
	s := &sweep{Plan: plan, source: source, all: queue{source: source}}
	s.Alphas = slices.Compact(slices.SortedFunc(slices.Values(plan.Alphas), func(a, b float64) int { return cmp.Compare(b, a) }))
	if len(s.Alphas) == 0 || len(s.Methods) == 0 || s.Sample < 0 {
		return nil, errors.New("a sweep needs an α and a method, and no negative sample")
	}
	s.Methods = slices.Clone(s.Methods)
	for i := range s.Methods {
		if err := s.complete(&s.Methods[i].Options); err != nil {
			return nil, err
		}
	}
	if err := s.all.fill(ctx, math.MaxInt, func(share float64) { s.Methods[0].Progress("read", share) }); err != nil {
		return nil, err
	}
	s.bases = make([]*model.Model, len(s.Methods))
	for i, method := range s.Methods {
		curve := s.curve
		if method.Only = s.sampled(method.Only); method.Learned {
			curve = s.learnedCurve
		}
		if err := curve(ctx, method, i); err != nil {
			return nil, err
		}
	}
	return s.points, nil
}

type sweep struct {
	Plan
	source vectors.Source
	all    queue
	bases  []*model.Model // one a method, once it is built
	points []Point
}

func (s *sweep) complete(o *Options) (err error) {
	o.Notice, o.Progress = s.Notice, s.Progress
	if o.Terms > 0 {
		return errors.New("a fixed number of terms leaves no α to sweep")
	}
	for _, o.Alpha = range s.Alphas {
		if err := o.Check(); err != nil {
			return err
		}
	}
	*o, err = o.complete()
	return err
}

// words returns a queue of its own over all the words.
func (s *sweep) words() *queue {
	q := s.all
	q.waiting = slices.Clone(q.waiting)
	return &q
}

func (s *sweep) sampled(only []string) []string {
	if s.Sample == 0 {
		return only
	}
	if only = slices.Clone(only); only == nil {
		only, _ = s.all.peek()
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(only), reflect.Swapper(only))
	return only[:min(s.Sample, len(only))]
}

// recipe is the part of the options that shapes a basis.
func (o Options) recipe() Options {
	o.Params, o.Backend, o.Only, o.Notice, o.Progress = lasso.Params{}, nil, nil, nil, nil
	return o
}

func (s *sweep) curve(ctx context.Context, method Method, index int) error {
	o := method.Options
	if i := slices.IndexFunc(s.Methods[:index], func(m Method) bool {
		return !m.Learned && reflect.DeepEqual(m.recipe(), o.recipe())
	}); i >= 0 {
		o.Basis, o.TrustBasis = s.bases[i], true
	}
	j, err := o.startJob(ctx, s.source, s.words())
	if err != nil {
		return err
	}
	defer func() { _ = j.Close() }()
	s.bases[index] = j.options.Basis

	var parts []*prepared
	err = eachBatch(ctx, j, func(_ context.Context, part *prepared) (*prepared, error) { return part, nil }, func(part *prepared) error {
		parts = append(parts, part)
		return nil
	})
	for k := 0; k < len(s.Alphas) && err == nil; k++ {
		o.Alpha = s.Alphas[k]
		start, m, t, left := time.Now(), j.emptyModel(o.Params), tally{coder: j.coder, options: j.options}, parts
		err = parallel.Ordered(ctx, j.coder.Appetite().InFlight, func() (part *prepared, _ error) {
			if len(left) == 0 {
				return nil, io.EOF
			}
			part, left = left[0], left[1:]
			return part, nil
		}, func(ctx context.Context, part *prepared) (encoded, error) {
			return j.solve(ctx, part, o.Params)
		}, func(part encoded) error {
			t.add(part.Batch, part.clamped)
			m.Append(part.Rows)
			o.Progress("solve", (float64(len(s.points))+part.share)/float64(len(s.Alphas)*len(s.Methods)))
			return nil
		})
		if err == nil {
			err = s.record(method.Name, m, t.report(Seconds{"solve": time.Since(start).Seconds()}))
		}
	}
	return err
}

func (s *sweep) learnedCurve(ctx context.Context, method Method, _ int) error {
	for _, method.Alpha = range s.Alphas {
		m, report, err := Learn(ctx, s.words(), method.Options)
		if err == nil {
			report.Seconds["solve"] += report.Seconds["learn"]
			err = s.record(method.Name, m, report)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sweep) record(method string, m *model.Model, r Report) error {
	words, rescaled := float64(r.Words), 0.0
	for i, scale := range m.Scale {
		if m.Codes.Offset(i) == m.Codes.Offset(i+1) {
			rescaled += float64(m.Error[i])
			continue
		}
		// The unit vector and the unscaled code, 1/scale long, span a triangle whose third side is known.
		length := 1 / float64(scale)
		rescaled += 2 - (1+length*length-float64(m.Error[i]))/length
	}
	p := Point{
		method, m.Meta.Alpha, r.Words, r.MeanTerms, float64(len(m.Codes.Data)) / words, r.MeanError, rescaled / words,
		float64(r.Empty) / words, float64(r.Unconverged) / words, r.Backend, r.Seconds["solve"],
	}
	if s.points = append(s.points, p); s.Each == nil {
		return nil
	}
	return s.Each(p, m)
}
