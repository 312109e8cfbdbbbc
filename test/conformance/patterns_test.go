package conformance_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"coal.dev/coal/api/v1alpha1"
	"coal.dev/coal/internal/pattern"
	"coal.dev/coal/test/shop"
)

var patternCount = flag.Int("patterns", 100, "how many calls with random regular expressions to try")

func wordsDesign(engine v1alpha1.Engine) *v1alpha1.EtlDesign {
	design := shop.Design(engine)
	design.Spec.Sources = []v1alpha1.Source{
		{Name: "words", Connection: "origin", Columns: []v1alpha1.Column{{Name: "word", Type: "text"}}},
	}
	return design
}

func randomPattern(random *rand.Rand, depth int, lazy bool) string {
	pick := func(choices string) string {
		all := strings.Split(choices, " ")
		return all[random.IntN(len(all))]
	}
	quantifiers := "    * + ? {2} {1,2} {0,2} {2,} {1,1}"
	if lazy {
		quantifiers = "   *? +? ?? {2} {1,2}?"
	}
	var text strings.Builder
	for range 1 + random.IntN(3) {
		switch roll := random.IntN(12); {
		case roll == 0:
			text.WriteString(pick("^ $"))
		case roll == 1 && !lazy:
			text.WriteString("|")
		case roll < 6 && depth > 0:
			inner := randomPattern(random, depth-1, lazy)
			text.WriteString(pick("( ( (?:") + inner + ")" + pick("    "+quantifiers))
		default:
			text.WriteString(pick(`a a b b 😀 . [ab] [^a] \w`) + pick(quantifiers))
		}
	}
	return text.String()
}

// usesOf returns the calls that coal accepts with a pattern. The replacement shows all that a match holds.
func usesOf(text string) (uses []string) {
	parsed, err := pattern.Parse(text, false)
	if err != nil {
		return nil
	}
	flags := map[bool]string{false: "g"}[parsed.MatchesEmpty()]
	uses = []string{fmt.Sprintf("word ~ '%s'", text)}
	if parsed.MatchesEmpty() && parsed.CheckExtent(false) == nil {
		uses = append(uses, fmt.Sprintf("regexp_replace(word, '%s', '', 'g')", text))
	}
	if parsed.CheckExtent(true) == nil {
		return append(uses, fmt.Sprintf(`regexp_replace(word, '%s', '<\&:\1:\2:\3:\4>', '%s')`, text, flags))
	}
	if parsed.CheckExtent(false) == nil {
		return append(uses, fmt.Sprintf(`regexp_replace(word, '%s', '<\&>', '%s')`, text, flags))
	}
	return uses
}

func TestRandomPatternsOnEveryShortText(t *testing.T) {
	db := newDatabase(t)
	db.exec(t, `create table words as with recursive short (word) as (
		select '' union all select word || letter from short, unnest(array['a', 'b', '😀']) letter where length(word) < 5
	) table short`)
	random := rand.New(rand.NewPCG(1, 1))
	var uses []string
	for len(uses) < *patternCount {
		text := randomPattern(random, 1+random.IntN(2), random.IntN(4) == 0)
		around := []string{"%s", "%s", "%s", `\y%s`, `%s\y`, `\m%s\M`}
		uses = append(uses, usesOf(fmt.Sprintf(around[random.IntN(len(around))], text))...)
	}
	var cases []testCase
	for i, use := range uses {
		if i%20 == 0 {
			cases = append(cases, testCase{Name: fmt.Sprint("patterns", i), SQL: "select word"})
		}
		cases[len(cases)-1].SQL += fmt.Sprintf(",\n%s as use%d", use, i)
	}
	for i := range cases {
		cases[i].SQL += " from words"
	}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) { db.check(t, wordsDesign(engine), cases) })
}

func TestClassesOfCharacters(t *testing.T) {
	db := newDatabase(t)
	// Other characters are newer than Java 8, or their class has changed between versions of Unicode.
	db.exec(t, `create table words as select chr(n) as word from generate_series(1, 65535) n
		where n <= x'24f'::int or n between x'386'::int and x'482'::int or n between x'621'::int and x'669'::int
		or n between x'905'::int and x'939'::int or n between x'93c'::int and x'94d'::int
		or n between x'2000'::int and x'2064'::int or n between x'2160'::int and x'2183'::int
		or n between x'2460'::int and x'24ff'::int or n between x'3000'::int and x'30ff'::int
		or n between x'ff01'::int and x'ff9f'::int or n in (x'1680'::int, x'4e00'::int, x'feff'::int)`)
	sql := `select word, initcap('a' || word || 'A') like '%a' as joins, word ~* '[à-öa-k]|ß|ǅ|İ|ſ|σ' as folded`
	const classes = `\w \W \s \S \d \D [[:alpha:]] [^[:alnum:]] [[:blank:]] [[:xdigit:]] [[:ascii:]] .`
	for i, class := range strings.Fields(classes) {
		sql += fmt.Sprintf(", word ~ '%s' as class%d", class, i)
	}
	cases := []testCase{{Name: "classes", SQL: sql + " from words"}}
	onEachEngine(t, func(t *testing.T, engine v1alpha1.Engine) { db.check(t, wordsDesign(engine), cases) })
}
