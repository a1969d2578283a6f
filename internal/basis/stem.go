package basis

import (
	"regexp"
	"strings"

	"github.com/blevesearch/snowballstem"
	snowball "github.com/blevesearch/snowballstem/english"
)

// The library has release 2 of Snowball's English stemmer. Release 3 keeps these prefixes whole, so
// that university is no kin of universe. Release 2 does the same for the one syllable beside each.
var wholePrefixes = [][2]string{
	{"emerg", "tex"}, {"univers", "tex"}, {"inter", "ter"}, {"later", "ter"}, {"organ", "gan"}, {"past", "tat"},
}

// Release 3 also keeps the double letter of added and erring.
var shortDouble = regexp.MustCompile(`^([aeo](?:bb|dd|ff|gg|mm|nn|pp|rr|tt))(?:ed|ing)(?:s|ly)?$`)

// Stem returns the stem of an English word in lower case, as Snowball 3 gives it.
func Stem(word string) string {
	word = strings.ToLower(word)
	for _, p := range wholePrefixes {
		if rest, found := strings.CutPrefix(word, p[0]); found {
			return p[0] + strings.TrimPrefix(snowballStem(p[1]+rest), p[1])
		}
	}
	stem := snowballStem(word)
	switch {
	case stem == "even" && strings.HasPrefix(word, "evening"):
		return "evening"
	case word == "vying":
		return "vie"
	case strings.HasSuffix(stem, "ologist"):
		return snowballStem(strings.TrimSuffix(stem, "ist") + "y")
	case len(stem) == 2 && shortDouble.MatchString(word):
		return word[:3]
	}
	return stem
}

func snowballStem(word string) string {
	env := snowballstem.NewEnv(word)
	snowball.Stem(env)
	return env.Current()
}
