package review

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/liftover"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/problem"
)

// rows returns the ledger's table with two more columns: shown_on, the variant that a row shows on, and lifted. A site's
// judgement stands once for its own variant and once for each twin. Labels are not lifted, because an artefact is one assembly's.
func (l ledger) rows() string {
	own := `SELECT j.*, j.variant_hash AS shown_on, FALSE AS lifted FROM ` + l.table + ` j`
	if twins := l.twins(); twins != "" {
		own += ` UNION ALL SELECT j.*, t.twin, t.lifted FROM ` + l.table + ` j` + twins
	}
	return ` (` + own + `) j`
}

// twins joins a row j with the twins t that it also shows on. It is empty for a case's judgements.
func (l ledger) twins() string {
	const join = ` JOIN variant_twins t ON t.hash = j.variant_hash`
	return map[string]string{"verdicts": join, "variant_notes": join, "variant_labels": join + ` AND NOT t.lifted`}[l.table]
}

// overtaken is the condition on a verdict j that its site has given a newer one to a twin.
const overtaken = ` EXISTS (SELECT 1 FROM variant_twins t JOIN verdicts n ON n.variant_hash = t.twin
	WHERE t.hash = j.variant_hash AND n.context = j.context AND n.site_id = j.site_id AND n.id > j.id)`

// lifter finds twins with the installation's active releases.
type lifter struct {
	releases map[genome.Assembly]*reference.Release
	// name changes with their chains and sequences.
	name string
}

func (s *Service) lifter() (l lifter, err error) {
	l.releases = map[genome.Assembly]*reference.Release{}
	catalog, files := s.Analyses.Sites.Catalog, ""
	for _, assembly := range genome.Assemblies {
		manifest, err := catalog.Active(assembly)
		if manifest == nil && (err == nil || problem.CodeOf(err) != "") {
			continue
		} else if err != nil {
			return l, err
		}
		l.releases[assembly], err = catalog.Open(manifest, assembly)
		if err != nil {
			return l, err
		}
		for _, source := range manifest.Sources[assembly] {
			if source.Kind == reference.KindChain || source.Kind == reference.KindSequence {
				files += source.File
			}
		}
	}
	l.name = fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, len(l.releases), files)))
	return l, nil
}

func (k alleleKey) allele() genome.Allele {
	contig, _ := genome.ParseContig(k.Chrom)
	return genome.Allele{Contig: contig, Position: k.Pos, Ref: k.Ref, Alt: k.Alt}
}

// hold is holdVariant, which also pairs the variant.
func (l lifter) hold(ctx context.Context, tx *database.Tx, hash string, key alleleKey) error {
	if err := holdVariant(ctx, tx, hash, key); err != nil {
		return err
	}
	return l.pair(ctx, tx, hash, key)
}

// pair stores the twins of a variant that is held, unless that was done with the same releases.
func (l lifter) pair(ctx context.Context, tx *database.Tx, hash string, key alleleKey) error {
	fresh, err := tx.Change(ctx, `UPDATE variants SET twins_by = ? WHERE hash = ? AND twins_by <> ?`, l.name, hash, l.name)
	own, other := l.releases[key.Assembly], l.releases[key.Assembly.Other()]
	if err != nil || !fresh || key.Kind != "" || own == nil {
		return err
	}
	allele := key.allele()
	if normal, aligned := genome.Normalise(allele, own.Sequence); key.Unaligned && aligned {
		allele, err = normal, addTwins(ctx, tx, hash, normal.Hash(key.Assembly), false)
	}
	if err != nil || other == nil {
		return err
	}
	lifted, outcome := own.Lift(allele, other.Sequence)
	if !outcome.Found() {
		return nil
	}
	// Where two places lift to one, only that to which the other chain leads back is the same allele.
	if back, outcome := other.Lift(lifted, own.Sequence); outcome != liftover.NoChain && back != allele {
		return nil
	}
	return addTwins(ctx, tx, hash, lifted.Hash(other.Assembly), true)
}

func addTwins(ctx context.Context, tx *database.Tx, one, other string, lifted bool) error {
	if one == other {
		return nil
	}
	first, second := min(one, other), max(one, other)
	return tx.Exec(ctx, `INSERT INTO variant_twins (hash, twin, lifted) VALUES (?, ?, ?), (?, ?, ?) ON CONFLICT DO NOTHING`, first, second, lifted, second, first, lifted)
}

type keyedVariant struct {
	Hash string
	Key  database.JSON[alleleKey] `db:"variant_key"`
}

// FindTwins pairs the variants that were judged before the active releases had their chains and sequences.
func (s *Service) FindTwins(ctx context.Context) error {
	l, err := s.lifter()
	for err == nil {
		var batch []keyedVariant
		err = s.DB.Select(ctx, &batch, `SELECT hash, variant_key FROM variants WHERE twins_by < ? OR twins_by > ? LIMIT ?`, l.name, l.name, importBatch)
		if len(batch) == 0 {
			break
		}
		slices.SortFunc(batch, func(a, b keyedVariant) int { return cmp.Compare(a.Hash, b.Hash) })
		err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
			for i := 0; i < len(batch) && err == nil; i++ {
				err = l.pair(ctx, tx, batch[i].Hash, batch[i].Key.V)
			}
			return err
		})
		if len(batch) == importBatch { // SQLite's waiting writers look every 100 ms
			time.Sleep(120 * time.Millisecond)
		}
	}
	return err
}
