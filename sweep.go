package wordeq

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/stream"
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
func Sweep(ctx context.Context, source vectors.Source, plan Plan) (points []Point, err error) {
	s := &sweep{Plan: plan, words: stream.New(source), bases: make([]*model.Model, len(plan.Methods))}
	s.Alphas = slices.Compact(slices.SortedFunc(slices.Values(plan.Alphas), func(a, b float64) int { return cmp.Compare(b, a) }))
	if len(s.Alphas) == 0 || len(s.Methods) == 0 || s.Sample < 0 {
		return nil, errors.New("a sweep needs an α and a method, and no negative sample")
	}
	for _, alpha := range s.Alphas {
		if err := (lasso.Params{Alpha: alpha}).Check(); err != nil {
			return nil, err
		}
	}
	s.Methods = slices.Clone(s.Methods)
	for i := range s.Methods {
		o := &s.Methods[i].Options
		if o.Terms > 0 {
			return nil, errors.New("a fixed number of terms leaves no α to sweep")
		}
		o.Notice, o.Progress, o.Alpha = s.Notice, s.Progress, s.Alphas[len(s.Alphas)/2]
		if *o, err = o.complete(); err != nil {
			return nil, err
		}
	}
	if err := s.words.Hold(ctx, s.Methods[0].stage("read")); err != nil {
		return nil, err
	}
	for i, method := range s.Methods {
		method.Only = s.words.Sample(method.Only, s.Sample)
		curve := s.curve
		if method.Learned {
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
	words  *stream.Queue
	bases  []*model.Model // one a method, once it is built
	points []Point
}

// recipe is the part of the options that shapes a basis.
func (o Options) recipe() Options {
	o.Params, o.Signed, o.NoRefit = lasso.Params{}, false, false
	o.Backend, o.Only = nil, nil
	o.Notice, o.Warn, o.Progress = nil, nil, nil
	return o
}

func (s *sweep) curve(ctx context.Context, method Method, index int) error {
	j := &job{Options: method.Options, passes: len(s.Alphas)}
	for i, earlier := range s.Methods[:index] {
		if !earlier.Learned && reflect.DeepEqual(earlier.recipe(), method.recipe()) {
			j.Basis, j.trust = s.bases[i], coding.SameVectors
		}
	}
	return j.run(ctx, s.words.Clone(), func() error {
		s.bases[index] = j.Basis
		path, err := j.encoder.NewPath(ctx, j.words)
		if err != nil {
			return err
		}
		for _, alpha := range s.Alphas {
			encoder, err := j.encoder.At(alpha)
			if err != nil {
				return err
			}
			start, seconds := time.Now(), Seconds{}
			m, tally, err := path.Solve(ctx, encoder, func(share float64) {
				j.stage("solve")((float64(len(s.points)) + share) / float64(len(s.Alphas)*len(s.Methods)))
			})
			seconds.Since("solve", start)
			if err == nil {
				err = s.record(method.Name, m, newReport(tally, j.Backend.Name(), seconds))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *sweep) learnedCurve(ctx context.Context, method Method, _ int) error {
	for _, method.Alpha = range s.Alphas {
		m, report, err := Learn(ctx, s.words.Clone(), method.Options)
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
	words := float64(r.Words)
	p := Point{
		method, m.Meta.Alpha, r.Words, r.MeanTerms, float64(len(m.Codes.Data)) / words, r.MeanError, coding.RescaledError(m),
		float64(r.Empty) / words, float64(r.Unconverged) / words, r.Backend, r.Seconds["solve"],
	}
	s.points = append(s.points, p)
	if s.Each == nil {
		return nil
	}
	return s.Each(p, m)
}
