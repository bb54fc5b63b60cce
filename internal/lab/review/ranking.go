package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/segregation"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/genetics/oncology"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/platform/problem"
)

const refused = "refused"

// rankings remembers the variant files that were last looked at. Nothing in it is ever stale: a ranking is kept under
// all that it was made from, which is read from the records at every request.
type rankings struct {
	mutex  sync.Mutex
	recent []*rankedFile
}

func (r *rankings) of(key string) *rankedFile {
	const kept = 16
	r.mutex.Lock()
	defer r.mutex.Unlock()
	file := &rankedFile{key: key}
	if i := slices.IndexFunc(r.recent, func(f *rankedFile) bool { return f.key == key }); i >= 0 {
		file = r.recent[i]
		r.recent = slices.Delete(r.recent, i, i+1)
	}
	r.recent = slices.Insert(r.recent[:min(len(r.recent), kept-1)], 0, file)
	return file
}

// rankedFile is what has been read of one variant file, and its last ranking.
type rankedFile struct {
	key   string
	mutex sync.Mutex
	// rows holds, in genome order, the contenders and any other variant that was asked for by its hash.
	rows   []variantstore.Contender
	sought map[string]bool
	last   *caseRanking
	// around is what the family, the reads and the deletions add to those rows.
	around *segregation.Knowledge
	// tumour holds the variants in tumourGenes, and is nil until they have been read.
	tumour      []tumourCall
	tumourGenes []string
}

// load reads the contenders once, and looks for each other variant once.
func (f *rankedFile) load(ctx context.Context, table *variantstore.Table, hashes []string) error {
	if f.sought == nil {
		rows, err := table.Contenders(ctx)
		if err != nil {
			return err
		}
		f.rows, f.sought = rows, make(map[string]bool, len(rows))
		for _, row := range rows {
			f.sought[row.Hash] = true
		}
	}
	if hashes = slices.DeleteFunc(hashes, func(hash string) bool { return f.sought[hash] }); len(hashes) == 0 {
		return nil
	}
	more, err := table.Named(ctx, hashes)
	if err != nil {
		return err
	}
	for _, hash := range hashes {
		f.sought[hash] = true
	}
	f.rows = append(f.rows, more...)
	slices.SortFunc(f.rows, func(a, b variantstore.Contender) int { return cmp.Compare(a.RowID, b.RowID) })
	return nil
}

// caseRanking is one file's variants as ranked for a case at one moment. It never changes.
type caseRanking struct {
	inputs  string
	ranker  *annotate.Ranker
	ranks   *variantstore.Ranks
	scored  map[string]variantstore.Contender
	hidden  []int64
	weighed *segregation.Weighed
	tumour  *tumour // nil for a germline analysis
}

// rank returns the ranking of an annotation's whole table. It takes no place for a withheld variant, so no gap betrays one.
func (s *Service) rank(ctx context.Context, a *analysis.Analysis, annotation *analysis.Annotation, table *variantstore.Table, joined *Joined, consent string) (*caseRanking, error) {
	patient, err := s.Analyses.Patient(ctx, a)
	if err != nil {
		return nil, err
	}
	ledgers := []ledger{verdictsOf(a)}
	if consent == refused {
		ledgers = append(ledgers, marksOf(a))
	}
	revisions := make([]int64, len(ledgers))
	for i, l := range ledgers {
		if revisions[i], err = l.revision(ctx, s.DB.Conn); err != nil {
			return nil, err
		}
	}
	sources, err := s.surroundings(ctx, a, annotation.Tag, joined)
	if err != nil {
		return nil, err
	}
	ofTumour, err := s.tumourInputs(ctx, a, annotation.Tag)
	if err != nil {
		return nil, err
	}
	inputs := fmt.Sprint(a.ID, a.Blind, patient, consent, revisions, sources.Revision, ofTumour)
	file := s.rankings.of(annotation.SmallVariantsKey)
	file.mutex.Lock()
	defer file.mutex.Unlock()
	if file.last != nil && file.last.inputs == inputs {
		return file.last, nil
	}
	ranked := &caseRanking{inputs: inputs}
	if ranked.ranker, err = s.ranker(ctx, a, annotation.Tag, patient); err != nil {
		return nil, err
	}
	verdicts, err := verdictsOf(a).values(ctx, s.DB.Conn, nil)
	if err != nil {
		return nil, err
	}
	withheld, err := s.withheld(ctx, a, table)
	if err != nil {
		return nil, err
	}
	wanted := slices.Clone(withheld)
	if ranked.tumour, err = s.weigh(ctx, a, annotation, table, file, ofTumour, verdicts, withheld); err != nil {
		return nil, err
	} else if ranked.tumour != nil {
		wanted = append(wanted, ranked.tumour.notable()...)
	}
	for hash, verdict := range verdicts {
		if verdictClass(verdict) > acmg.Uncertain {
			wanted = append(wanted, hash)
		}
	}
	if err := file.load(ctx, table, wanted); err != nil {
		return nil, err
	}
	around, err := sources.Learn(ctx, table, file.rows, file.around)
	if err != nil {
		return nil, err
	}
	file.around = around
	ranked.place(file.rows, verdicts, withheld, around)
	file.last = ranked
	return ranked, nil
}

// ranker goes on without the phenotypes if the release has no HPO, because the table must still open.
func (s *Service) ranker(ctx context.Context, a *analysis.Analysis, tag string, patient annotate.Patient) (*annotate.Ranker, error) {
	release, err := s.Analyses.Release(ctx, a, tag)
	if err != nil {
		return nil, err
	}
	ranker, err := annotate.NewRanker(release, patient)
	if problem.CodeOf(err) != "" {
		patient.Observed = nil
		return annotate.NewRanker(release, patient)
	}
	return ranker, err
}

// verdictClass ranks a variant that was judged not to apply like a benign one.
func verdictClass(verdict string) acmg.Class {
	if verdict == "N" {
		return acmg.Benign
	}
	return acmg.ParseClass(verdict)
}

func (r *caseRanking) place(rows []variantstore.Contender, verdicts map[string]string, withheld []string, around *segregation.Knowledge) {
	var ids []int64
	var scored []variantstore.Contender
	r.scored = make(map[string]variantstore.Contender, len(rows))
	for _, row := range rows {
		switch row.Verdict = verdictClass(verdicts[row.Hash]); {
		case slices.Contains(withheld, row.Hash):
			r.hidden = append(r.hidden, row.RowID)
		case row.Contends() || r.tumour != nil && r.tumour.place(row.Hash).Group < oncology.Unremarkable:
			ids, scored, r.scored[row.Hash] = append(ids, row.RowID), append(scored, row), row
		}
	}
	r.weighed = around.Weigh(scored, r.ranker.Touches)
	placings := r.ranker.RankPaired(r.weighed.Candidates(), r.weighed.Pairing)
	if r.tumour != nil {
		r.tumour.reorder(scored, placings)
	}
	r.ranks = variantstore.NewRanks(ids, placings, r.hidden)
}
