package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/lookup"
	"github.com/variantry/variantry/internal/format/table"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/review/history"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// ImportRequest brings a laboratory's earlier verdicts and labels.
type ImportRequest struct {
	history.File
	Preview bool `json:"preview,omitempty" doc:"Say what would happen, and store nothing"`
}

// Imported accounts for every row of a file.
type Imported struct {
	Reading table.Reading           `json:"reading"`
	Counts  map[history.Outcome]int `json:"counts" doc:"The number of rows with each outcome"`
	Rows    []ImportedRow           `json:"rows" doc:"In the file's order, each row that was not stored, changed a class or rests on an assumption"`
}

// ImportedRow is a row that a person should look at.
type ImportedRow struct {
	Line      int              `json:"line"`
	Name      string           `json:"name" doc:"The variant as the file has it"`
	VariantID string           `json:"variant_id,omitempty"`
	Value     string           `json:"pathogenicity" doc:"The row's class or label"`
	Outcome   history.Outcome  `json:"outcome" enum:"added,replaces,unchanged,kept,unresolved"`
	Ours      string           `json:"site_pathogenicity" doc:"What the site had in force"`
	Notes     []lookup.Note    `json:"notes" enum:"other_version,unchecked,lifted"`
	Problem   *problem.Problem `json:"problem,omitempty"`
}

// historyKey names one variant's verdicts, or its labels.
type historyKey struct {
	hash, context string
	label         bool
}

func keyOf(e *history.Entry) historyKey {
	return historyKey{e.Allele.Hash(e.Assembly), contextFor(e.Synthetic, e.Somatic), e.IsLabel()}
}

// importBatch is the variants of one transaction, which keeps a large import from holding up everyone's judgements.
const importBatch = 500

// Import stores the rows that resolve, with their authors and dates. It can be repeated without harm, as after a break.
func (s *Service) Import(ctx context.Context, caller identity.Caller, request ImportRequest) (*Imported, error) {
	reading, rows, err := history.Read(ctx, request.File, s.references(ctx, caller.SiteID))
	if err != nil {
		return nil, err
	}
	result := &Imported{Reading: reading, Counts: map[history.Outcome]int{}, Rows: []ImportedRow{}}
	byKey := map[historyKey][]*history.Row{}
	for i := range rows {
		if row := &rows[i]; row.Problem != nil {
			result.add(row, history.Unresolved, nil)
		} else {
			key := keyOf(&row.Entry)
			byKey[key] = append(byKey[key], row)
		}
	}
	keys := slices.SortedFunc(maps.Keys(byKey), func(a, b historyKey) int { return strings.Compare(a.hash, b.hash) })
	lifter, err := s.lifter()
	if err != nil {
		return nil, err
	}
	rested := time.Now()
	for batch := range slices.Chunk(keys, importBatch) {
		// SQLite's waiting writers look every 100 ms, and would never find the moment between two batches.
		if !request.Preview && time.Since(rested) > time.Second {
			time.Sleep(120 * time.Millisecond)
			rested = time.Now()
		}
		if request.Preview {
			err = result.merge(ctx, s.DB.Conn, caller, batch, byKey, func(*history.Row) error { return nil })
		} else {
			err = s.DB.InTx(ctx, func(tx *database.Tx) error {
				for _, key := range batch {
					e := byKey[key][0]
					if err := lifter.hold(ctx, tx, key.hash, alleleKey{Assembly: e.Assembly, Chrom: e.Allele.Contig.String(), Pos: e.Allele.Position, Ref: e.Allele.Ref, Alt: e.Allele.Alt, Unaligned: e.Unaligned}); err != nil {
						return err
					}
				}
				return s.addingVerdicts(ctx, tx, func() error {
					return result.merge(ctx, tx.Conn, caller, batch, byKey, func(row *history.Row) error { return storeEntry(ctx, tx, caller, &row.Entry) })
				})
			})
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(result.Rows, func(a, b ImportedRow) int { return cmp.Compare(a.Line, b.Line) })
	return result, nil
}

func (result *Imported) merge(
	ctx context.Context, conn database.Conn, caller identity.Caller, batch []historyKey, byKey map[historyKey][]*history.Row, store func(*history.Row) error,
) error {
	hashes := make([]string, len(batch))
	for i, key := range batch {
		hashes[i] = key.hash
	}
	stored, _, err := storedHistory(ctx, conn, `j.site_id = ? AND j.variant_hash IN (?)`, caller.SiteID, hashes)
	if err != nil {
		return err
	}
	for _, key := range batch {
		for i, outcome := range history.Merge(byKey[key], stored[key]) {
			result.add(byKey[key][i], outcome, stored[key])
			if outcome != history.Added && outcome != history.Replaces {
				continue
			}
			if err := store(byKey[key][i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (result *Imported) add(row *history.Row, outcome history.Outcome, stored []history.Entry) {
	if result.Counts[outcome]++; outcome == history.Unchanged || outcome == history.Added && len(row.Notes) == 0 {
		return
	}
	listed := ImportedRow{Line: row.Line, Name: row.Name, Value: row.Value, Outcome: outcome, Notes: append([]lookup.Note{}, row.Notes...), Problem: row.Problem}
	if row.Allele.Position > 0 {
		listed.VariantID = row.Allele.String()
	}
	if len(stored) > 0 {
		listed.Ours = stored[len(stored)-1].Value
	}
	result.Rows = append(result.Rows, listed)
}

func storeEntry(ctx context.Context, tx *database.Tx, caller identity.Caller, e *history.Entry) error {
	now := database.Now()
	date := database.Time{Time: cmp.Or(e.Date, now.Time)}
	kind, into, values := "variant_label", `variant_labels (label`, []any{}
	if !e.IsLabel() {
		kind, into = "verdict", `verdicts (condition_name, evidence, pathogenicity`
		values = []any{e.Condition, database.AsJSON(append([]string{}, e.Evidence...))}
	}
	values = append(values, e.Value, contextFor(e.Synthetic, e.Somatic), e.Allele.Hash(e.Assembly), e.Transcript,
		strings.TrimSpace(e.Gene+" "+e.HGVSc), e.Rationale, e.Author, now, caller.SiteID, caller.UserID, date)
	id, err := tx.Insert(ctx, `INSERT INTO `+into+`, context, variant_hash, transcript_id, variant_name, rationale, author, imported_at, site_id, created_by, created_at)
		VALUES (?`+strings.Repeat(", ?", len(values)-1)+`)`, values...)
	if err != nil {
		return err
	}
	return audit.Record(ctx, tx, caller, audit.Event{Kind: kind, ID: id, Action: "imported"})
}

// references opens the releases with which a site analyses new samples.
func (s *Service) references(ctx context.Context, siteID int64) history.References {
	sites := s.Analyses.Sites
	return func(assembly genome.Assembly, synthetic bool) (*history.Reference, error) {
		manifest, err := sites.Release(ctx, siteID, assembly, synthetic)
		if err != nil {
			return nil, err
		}
		options, err := sites.AnnotateOptions(ctx, siteID)
		if err != nil {
			return nil, err
		}
		resolver := lookup.Resolver{Preferred: options.PreferredTranscripts}
		if resolver.Release, err = sites.Catalog.Open(manifest, assembly); err != nil {
			return nil, err
		}
		if !synthetic {
			resolver.Other, err = sites.OpenRelease(ctx, siteID, assembly.Other())
		}
		return &history.Reference{Resolver: resolver, Annotator: annotate.NewAnnotator(resolver.Release, options)}, err
	}
}
