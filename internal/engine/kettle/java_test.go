package kettle

import (
	"path"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"coal.dev/coal/internal/expr"
)

func TestEveryNamedFunctionExists(t *testing.T) {
	g := NewWithT(t)
	for _, name := range functions {
		g.Expect(name).To(BeKeyOf(library()))
	}
	for _, name := range conversions {
		g.Expect(name).To(BeKeyOf(library()))
	}
}

func TestEveryCastIsWrittenOrRefused(t *testing.T) {
	g := NewWithT(t)
	numbers := []expr.Kind{expr.SmallInt, expr.Integer, expr.BigInt, expr.Numeric, expr.Real, expr.Double}
	expectCast := func(from, to expr.Kind) {
		java, err := javaCast("x", expr.Of(from), expr.Of(to))
		g.Expect(err).NotTo(HaveOccurred())
		calls, _ := mentions(java)
		for _, name := range calls {
			g.Expect(name).To(BeKeyOf(library()), "%s to %s", from, to)
		}
	}
	for _, from := range append(numbers, expr.Text, expr.Varchar, expr.Char) {
		for _, to := range numbers {
			expectCast(from, to)
		}
	}
	for _, kind := range []expr.Kind{expr.BigInt, expr.Numeric, expr.Boolean, expr.Date, expr.Timestamp, expr.Char} {
		expectCast(kind, expr.Text)
		expectCast(expr.Text, kind)
	}
	g.Expect(javaCast("x", expr.Of(expr.Text), expr.Of(expr.Instant))).Error().
		To(MatchError("the Kettle engine cannot cast text to timestamp with time zone"))
}

func TestHugeExpressionIsRefused(t *testing.T) {
	args := []*expr.Expr{expr.Ref("i", expr.Of(expr.Integer), true)}
	for i := range int64(maxExpressionSize) {
		args = append(args, expr.Int(i))
	}
	NewWithT(t).Expect(javaCondition(expr.Test(expr.In, args...))).Error().To(MatchError(ContainSubstring("3002 parts")))
}

func TestQuotingLeavesNothingToExpand(t *testing.T) {
	g := NewWithT(t)
	const odd = "${a}%%\"'\\\n😀"
	g.Expect(javaString(odd)).To(Equal(`"\044{a}\045\045\042'\134\012\ud83d\ude00"`))
	g.Expect(Identifier(odd)).To(Equal(`U&"\+000024\+00007Ba}\+000025\+000025\+000022\+000027\+00005C\+00000A\+01F600"`))
	g.Expect(sqlString(odd)).To(
		Equal(`E'\U00000024\U0000007Ba}\U00000025\U00000025"\U00000027\U0000005C\U0000000A\U0001F600'`))
	g.Expect(javaString(strings.Repeat("a", maxLiteralRunes) + "b")).To(HaveSuffix(`a".concat("b")`))
}

// Go's regular expressions read what globParts writes as Java's do.
func TestGlobsKeepTheirMeaning(t *testing.T) {
	g := NewWithT(t)
	for _, glob := range []string{"*.csv", "a?c", "[a-c]*", "[^a-c]*", `[\]!.]*`, `a\*`, "{a,b}*", "é+*"} {
		parts, err := globParts(glob)
		g.Expect(err).NotTo(HaveOccurred())
		for _, name := range []string{"a.csv", "axcsv", "abc", "a*", "]", "!", "d", "{a,b}", "a", "é+", "éé"} {
			matches := regexp.MustCompile("^" + parts[0][1:] + "$").MatchString(name)
			g.Expect(path.Match(glob, name)).To(Equal(matches), "%s on %s", glob, name)
		}
	}
	for _, glob := range []string{"../a.csv", "/a.csv", "[a", "a*[", `a\`} {
		g.Expect(globParts(glob)).Error().To(HaveOccurred(), glob)
	}
}
