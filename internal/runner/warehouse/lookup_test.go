package warehouse_test

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func (l loader) mint(keys ...string) error {
	area, err := l.session.StageKeys(context.Background(), "keys")
	if err != nil {
		return err
	}
	l.fill(area, keys...)
	return l.session.CommitKeys(context.Background(), "keys", int64(len(keys)))
}

func TestALookupTakesEachKeyOnce(t *testing.T) {
	l := newLoader(t)
	var long strings.Builder
	for long.Len() < 20000 {
		long.WriteString(rand.Text()) // It must not compress.
	}
	l.Expect(l.mint("a,bc,1", "ab,c,2", `"",`+long.String()+",3")).To(Succeed())
	for key, cause := range map[string]string{
		"a,bc,5": "conflicts with existing key", `"",` + long.String() + ",5": "conflicts with existing key",
		"a,new,1": "(surrogate_key)=(1) already exists", "a,,5": "null value",
	} {
		l.Expect(l.mint("z,z,4", key)).To(MatchError(ContainSubstring(cause)))
	}
	area, err := l.session.StageKeys(t.Context(), "keys")
	l.Expect(err).NotTo(HaveOccurred())
	l.fill(area, "z,z,4")
	l.Expect(l.session.CommitKeys(t.Context(), "keys", 2)).To(MatchError(ContainSubstring("but 1 arrived")))
	l.Expect(l.rows("keys")).To(HaveLen(3))
}

func TestALookupThatLostKeysGivesNoMore(t *testing.T) {
	for _, loss := range []string{
		"drop table marts.keys", "truncate marts.keys", "delete from marts.keys where surrogate_key = 1",
	} {
		l := newLoader(t)
		l.Expect(l.mint("o,a,1", "o,b,2")).To(Succeed())
		l.load(1, target("sales"), "1")
		l.exec("create table backup (like marts.keys including all); insert into backup table marts.keys; " + loss)
		for range 2 {
			l.Expect(l.mint("o,c,1")).To(MatchError(ContainSubstring("of the 2 keys that it gave out")), loss)
		}

		l.exec("drop table if exists marts.keys; alter table backup rename to keys; alter table keys set schema marts")
		l.Expect(l.mint("o,c,3")).To(Succeed())

		l.exec("drop table marts.keys; delete from marts._coal_owners where name = 'keys'")
		l.Expect(l.mint("o,z,1")).To(Succeed())
		l.exec("drop table marts.keys, marts.sales")
		l.Expect(l.mint("o,y,1")).To(Succeed(), "no table is left that could hold a key")
	}
}

func TestALookupAndATargetNeverShareATable(t *testing.T) {
	l := newLoader(t)
	l.Expect(l.mint("o,a,1")).To(Succeed())
	l.load(1, target("sales"), "1")
	l.replaceByHand("theirs")
	greedy := target("keys")
	greedy.Adopt, greedy.Refresh = true, true
	l.Expect(l.session.Stage(t.Context(), greedy)).Error().To(MatchError(ContainSubstring("is a lookup")))
	for _, table := range []string{"sales", "theirs"} {
		l.Expect(l.session.StageKeys(t.Context(), table)).Error().To(MatchError(ContainSubstring("is not a lookup")))
	}
	l.Expect(open(l.WithT, l.database, rival).StageKeys(t.Context(), "keys")).Error().
		To(MatchError(ContainSubstring("belongs to the design " + shop)))
}
