package review

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/engine/ingest"
	"github.com/variantry/variantry/internal/engine/interpret"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/genetics/clinvar"
	"github.com/variantry/variantry/internal/genetics/ranking"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Foresight says what a release would make of stored variants, without annotating a sample anew. People share most of their
// alleles, so it classifies each once. It is safe for concurrent use.
type Foresight struct {
	release    *reference.Release
	options    annotate.Options
	annotators sync.Pool
	seed       maphash.Seed
	// inClinVar holds at least the alleles that the release's ClinVar calls pathogenic.
	inClinVar map[uint64]bool

	mutex sync.RWMutex
	seen  map[uint64]standingBy
}

// standingBy says who calls a variant pathogenic.
type standingBy struct{ program, clinVar bool }

// mostSeen bounds a Foresight's memory, to about 50 MB.
const mostSeen = 2 << 20

// NewForesight reads the release's ClinVar once.
func NewForesight(release *reference.Release, options annotate.Options) (*Foresight, error) {
	options.Thresholds = ingest.Thresholds{}
	f := &Foresight{release: release, options: options, seed: maphash.MakeSeed(), inClinVar: map[uint64]bool{}, seen: map[uint64]standingBy{}}
	f.annotators.New = func() any { return annotate.NewAnnotator(release, options) }
	return f, release.EachClinVar(func(allele genome.Allele, record *clinvar.Record) {
		if record.Pathogenic() {
			f.inClinVar[maphash.String(f.seed, allele.String())] = true
		}
	})
}

// onlyClinVarDiffers reports whether a variant that does not contend in an annotation can become pathogenic in no other way
// than by a ClinVar record of its own.
func (f *Foresight) onlyClinVarDiffers(stored *analysis.Annotation, manifest *reference.Manifest) bool {
	others := func(m *reference.Manifest) []reference.Source {
		return slices.DeleteFunc(slices.Clone(m.Sources[f.release.Assembly]), func(source reference.Source) bool { return source.Kind == reference.KindClinVar })
	}
	options := stored.Options.V
	options.Thresholds = ingest.Thresholds{}
	return !options.Somatic && stored.AnnotatorVersion == annotate.Version && options.Digest() == f.options.Digest() && slices.Equal(others(manifest), others(f.release.Manifest))
}

func (f *Foresight) annotate(call storedCall) (annotate.Variant, error) {
	annotator := f.annotators.Get().(*annotate.Annotator)
	defer f.annotators.Put(annotator)
	call = call.aligned(f.release)
	return call.annotate(annotator)
}

// standing takes a call as the variant store spells it.
func (f *Foresight) standing(text string) (standingBy, error) {
	key := maphash.String(f.seed, text)
	f.mutex.RLock()
	now, seen := f.seen[key]
	if f.mutex.RUnlock(); seen {
		return now, nil
	}
	var call storedCall
	call.ID, call.Flags, call.With = variantstore.SplitCall(strings.Clone(text))
	v, err := f.annotate(call)
	if err != nil {
		return now, err
	}
	now = standingBy{Pathogenic(classOf(&v)), v.ClinVar != nil && v.ClinVar.Pathogenic()}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.seen) >= mostSeen {
		clear(f.seen)
	}
	f.seen[key] = now
	return now, nil
}

func classOf(v *annotate.Variant) string {
	return cmp.Or(v.Oncogenicity.Class.Letters(), v.Class.String())
}

// sift returns the hashes of the variants that the release would, or may, newly call pathogenic.
func (f *Foresight) sift(ctx context.Context, table *variantstore.Table, onlyClinVar bool) (hashes []string, err error) {
	readErr := table.Calls(ctx, func(text string, stored ranking.Candidate, contends bool) {
		id, _, _ := strings.Cut(text, " ")
		if err != nil || onlyClinVar && !contends && !f.inClinVar[maphash.String(f.seed, id)] {
			return
		}
		var now standingBy
		now, err = f.standing(text)
		// The stored number has ACMG's class, and not a tumour's.
		if now.program && (f.options.Somatic || stored.Class.Side() <= 0) || now.clinVar && !stored.ClinVar {
			hashes = append(hashes, callOf(id).Hash(f.release.Assembly))
		}
	})
	return hashes, errors.Join(readErr, err)
}

func (f *Foresight) after(before *Snapshot, l Lens) (*Snapshot, error) {
	v, err := f.annotate(before.call)
	if err != nil {
		return nil, err
	}
	after, effect := *before, &v.Effects[0]
	after.Hash, after.ID, after.Class, after.HGVSc, after.HGVSp = v.Hash, v.String(), classOf(&v), effect.Coding, effect.Protein
	if after.Gene, after.Transcript, after.ClinVar = "", "", nil; effect.Transcript != nil {
		after.Gene, after.Transcript = effect.Transcript.Gene.Symbol, effect.Transcript.ID
	}
	if v.ClinVar != nil {
		after.ClinVar = v.ClinVar.Terms
	}
	after.OffSet, after.unordered = l.outside(v.Symbols), v.Secondary != nil && !slices.Contains(l.ordered, v.Secondary.Gene)
	after.Actionability = l.tumour.actionability(before.Hash)
	return &after, nil
}

// Foresee returns how a release would shift some of an analysis's variants, and those that it would newly call pathogenic.
func (s *Service) Foresee(ctx context.Context, a *analysis.Analysis, f *Foresight, named []string) ([]Shift, error) {
	stored, err := s.Analyses.Annotation(ctx, a, "")
	if err != nil {
		return nil, err
	}
	manifest, err := s.Analyses.Sites.Catalog.Used(stored.ReleaseID)
	if err != nil {
		return nil, err
	}
	var hashes []string
	err = s.withWholeTable(ctx, a, func(table *variantstore.Table) (err error) {
		hashes, err = f.sift(ctx, table, f.onlyClinVarDiffers(stored, manifest))
		return err
	})
	if err != nil {
		return nil, err
	}
	now, err := s.Lens(ctx, a)
	if err != nil {
		return nil, err
	}
	then := now
	if now.tumour != nil {
		if then.tumour, err = s.tumourBy(ctx, a, f.release, f.options); err != nil {
			return nil, err
		}
		hashes = append(hashes, then.tumour.strong()...)
	}
	large := map[string]*Snapshot{}
	err = then.eachEvent(ctx, func(form events.Form) ([]*interpret.Event, error) { return s.eventsBy(ctx, a, f.release, form) }, func(v *Snapshot) {
		if large[v.Hash] = cmp.Or(large[v.Hash], v); Pathogenic(v.Class) {
			hashes = append(hashes, v.Hash)
		}
	})
	if err != nil {
		return nil, err
	}
	found, err := now.Snapshots(ctx, append(hashes, named...))
	if err != nil {
		return nil, err
	}
	shifts := []Shift{}
	for hash, before := range found {
		after := large[hash]
		if before.Form == "" {
			after, err = f.after(before, then)
			if err != nil {
				return nil, err
			}
		}
		if c := ShiftOf(before, after); len(c.Kinds) > 0 && (c.Raises() || slices.Contains(named, hash)) {
			shifts = append(shifts, c)
		}
	}
	return shifts, nil
}

// eventsBy interprets an analysis's events of one form by any release.
func (s *Service) eventsBy(ctx context.Context, a *analysis.Analysis, release *reference.Release, form events.Form) ([]*interpret.Event, error) {
	files, err := s.eventFiles(ctx, a, "", form)
	if err != nil {
		return nil, err
	}
	details, err := person.CaseDetails(ctx, s.DB.Conn, identity.System(a.SiteID), a.CaseID)
	if err != nil {
		return nil, err
	}
	in := interpret.New(release)
	in.Male = details.Sex == string(annotate.Male)
	return s.interpret(ctx, a, in, form, files)
}
