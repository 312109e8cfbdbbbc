package translate

import (
	"fmt"
	"strings"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// located does work on a part of the SQL. A refusal leaves the innermost such part noted, as its position.
func located[Result any](t *translation, part proto.Message, work func() Result) Result {
	outer := t.at
	t.at = part
	result := work()
	t.at = outer
	return result
}

// withPosition adds to a refusal where in the SQL its part is.
func withPosition(err error, sql string, part proto.Message) error {
	if offset, found := offsetOf(part, sql); found {
		return fmt.Errorf("%w (%s)", err, lineAndColumn(sql[:min(offset, len(sql))]))
	}
	return err
}

// lineAndColumn says where the text that follows another begins.
func lineAndColumn(before string) string {
	lastLine := before[strings.LastIndex(before, "\n")+1:]
	return fmt.Sprintf("line %d, column %d", strings.Count(before, "\n")+1, utf8.RuneCountInString(lastLine)+1)
}

// offsetOf gives the byte at which the parser places a part or, failing that, the first of its own parts.
func offsetOf(part proto.Message, sql string) (offset int, found bool) {
	if _, locks := part.(*pg.LockingClause); locks {
		return offsetOfLock(sql)
	}
	if part != nil {
		visit(part, func(inner proto.Message) bool {
			placed, hasPlace := inner.(interface{ GetLocation() int32 })
			if !hasPlace || placed.GetLocation() < 0 {
				return true
			}
			if !found || int(placed.GetLocation()) < offset {
				offset, found = int(placed.GetLocation()), true
			}
			return false
		})
	}
	return offset, found
}

// offsetOfLock finds the first FOR UPDATE or the like, to which the parser gives no place.
func offsetOfLock(sql string) (offset int, found bool) {
	scanned, _ := pg.Scan(sql) // It has been parsed.
	tokens := scanned.GetTokens()
	for i := 1; i < len(tokens); i++ {
		switch tokens[i].GetToken() {
		case pg.Token_UPDATE, pg.Token_SHARE, pg.Token_NO, pg.Token_KEY:
			if tokens[i-1].GetToken() == pg.Token_FOR {
				return int(tokens[i-1].GetStart()), true
			}
		default:
		}
	}
	return 0, false
}

// visit goes through a parse tree in no fixed order, and into each part for which enter returns true.
func visit(part proto.Message, enter func(proto.Message) bool) {
	if !enter(part) {
		return
	}
	part.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range value.List().Len() {
				visit(value.List().Get(i).Message().Interface(), enter)
			}
		default:
			visit(value.Message().Interface(), enter)
		}
		return true
	})
}
