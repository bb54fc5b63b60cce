package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/variantry/variantry/internal/engine/annotate"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Recipe says what a further annotation is made with.
type Recipe struct {
	Release string       `json:"release,omitempty" maxLength:"100" doc:"If it is left out, the one that the site uses, or the analysis's own if that is newer"`
	Rules   acmg.RuleSet `json:"rules,omitempty" enum:"standard,clingen" doc:"The site's, if it is left out"`
	GeneSet string       `json:"geneset,omitempty" maxLength:"200" doc:"A gene set's name. The newest version of the analysis's own, if it is left out"`
}

// Plan is an annotation that is yet to be made.
type Plan struct {
	Release *reference.Manifest
	Options annotate.Options
	GeneSet upload.GeneSet
	// Differs names what is not as in the analysis's current annotation: software, release, rules, settings and geneset.
	Differs []string
}

// Planner plans by one recipe. It reads each site's settings once.
type Planner struct {
	Recipe
	service *Service
	known   map[planKey]planBasis
}

type planKey struct {
	siteID            int64
	assembly          genome.Assembly
	invented, somatic bool
}

type planBasis struct {
	release *reference.Manifest
	// newer holds the releases that were installed after that one, unless it was asked for.
	newer   reference.Manifests
	options annotate.Options
	sets    []upload.GeneSet
}

// Planner returns a planner for one request or job.
func (s *Service) Planner(recipe Recipe) *Planner {
	return &Planner{recipe, s, map[planKey]planBasis{}}
}

func (p *Planner) basis(ctx context.Context, a *Analysis) (b planBasis, err error) {
	key, sites := planKey{a.SiteID, a.Assembly, a.Synthetic, a.Type().IsSomatic()}, p.service.Sites
	if b, known := p.known[key]; known {
		return b, nil
	}
	if p.Release == "" {
		if b.release, err = sites.Release(ctx, a.SiteID, a.Assembly, a.Synthetic); err == nil {
			b.newer, err = sites.Catalog.List()
			b.newer = slices.DeleteFunc(b.newer, func(m *reference.Manifest) bool { return !m.Created.After(b.release.Created) })
		}
	} else {
		b.release, err = sites.Catalog.Get(p.Release)
	}
	if err != nil {
		return b, err
	} else if b.release.Synthetic != a.Synthetic || !b.release.Holds(a.Assembly) {
		return b, problem.Invalid("reanalysis_release_error", "Release %s cannot annotate this sample.", b.release.ID).With("release", b.release.ID)
	}
	b.options, err = sites.AnnotateOptions(ctx, a.SiteID)
	if err != nil {
		return b, err
	}
	if b.options.Rules, b.options.Somatic = cmp.Or(p.Rules, b.options.Rules), key.somatic; key.somatic {
		b.options.GeneRoles, err = sites.CorrectedRoles(ctx, a.SiteID)
		if err != nil {
			return b, err
		}
	}
	if b.sets, err = p.service.Uploads.GeneSets(ctx, a.SiteID); err == nil {
		p.known[key] = b
	}
	return b, err
}

func (p *Planner) geneSet(a *Analysis, own []upload.GeneSet) (upload.GeneSet, error) {
	for _, set := range own {
		if p.GeneSet == "" && set.ID == a.GeneSetID || database.Fold(set.Name) == database.Fold(p.GeneSet) {
			return set, nil
		}
	}
	if p.GeneSet == "" {
		return a.OrderedSet(), nil
	}
	return upload.GeneSet{Name: p.GeneSet}, site.CheckChoices("geneset", upload.BuiltInGeneSets, p.GeneSet)
}

// OrderedSet returns the analysis's gene set.
func (a *Analysis) OrderedSet() upload.GeneSet {
	return upload.GeneSet{ID: a.GeneSetID, Name: a.GeneSet, Version: a.GeneSetVersion}
}

// Plan returns what a finished analysis would be annotated with. Its thresholds stay those of its upload.
func (p *Planner) Plan(ctx context.Context, a *Analysis) (plan Plan, err error) {
	if a.State != StateDone {
		return plan, ErrNotDone
	}
	b, err := p.basis(ctx, a)
	if err != nil {
		return plan, err
	}
	current, err := p.service.Annotation(ctx, a, "")
	if err != nil {
		return plan, err
	}
	own := b.newer.Find(func(m *reference.Manifest) bool { return m.ID == current.ReleaseID })
	plan = Plan{Release: cmp.Or(own, b.release), Options: b.options, Differs: []string{}}
	plan.Options.Thresholds = a.Parameters.Thresholds()
	plan.GeneSet, err = p.geneSet(a, b.sets)
	note := func(what string, differs bool) {
		if differs {
			plan.Differs = append(plan.Differs, what)
		}
	}
	was := current.Options.V
	note("software", current.Outdated() || was.RulesVersion != plan.Options.RulesVersion)
	note("release", current.ReleaseID != plan.Release.ID)
	note("rules", was.RuleSet() != plan.Options.RuleSet())
	was.Rules, was.RulesVersion = plan.Options.Rules, plan.Options.RulesVersion
	note("settings", was.Digest() != plan.Options.Digest())
	note("geneset", plan.GeneSet.ID != a.GeneSetID || plan.GeneSet.Version != a.GeneSetVersion || a.GeneSetID == 0 && plan.GeneSet.Name != a.GeneSet)
	return plan, err
}

// FreeTag returns a tag for the plan that the analysis does not have yet.
func (p Plan) FreeTag(ctx context.Context, conn database.Conn, a *Analysis) (string, error) {
	var taken []string
	err := conn.Select(ctx, &taken, `SELECT tag FROM annotations WHERE analysis_id = ?`, a.ID)
	tag := newTag(p.Release, p.Options)
	for n := 2; slices.Contains(taken, tag); n++ {
		tag = fmt.Sprint(newTag(p.Release, p.Options), "-", n)
	}
	return tag, err
}

// Add records the annotation under a tag, with no variants yet.
func (p Plan) Add(ctx context.Context, tx *database.Tx, a *Analysis, tag string) error {
	return tx.Exec(ctx, `
		INSERT INTO annotations (analysis_id, tag, release_id, annotator_version, options, geneset, geneset_id, geneset_version, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		a.ID, tag, p.Release.ID, annotate.Version, database.AsJSON(p.Options), p.GeneSet.Name, p.GeneSet.ID, p.GeneSet.Version, database.Now())
}

// DropAnnotation removes one that never was the analysis's current one, and returns the keys of its files.
func DropAnnotation(ctx context.Context, tx *database.Tx, a *Analysis, tag string) (keys []string, err error) {
	const of = ` WHERE analysis_id = ? AND tag = ?`
	err = errors.Join(
		tx.Select(ctx, &keys, `DELETE FROM variant_files`+of+` RETURNING blob_key`, a.ID, tag),
		tx.Exec(ctx, `DELETE FROM file_summaries`+of, a.ID, tag),
		tx.Exec(ctx, `DELETE FROM annotations`+of, a.ID, tag),
	)
	return keys, err
}

// At returns an analysis as it is with another of its annotations as the current one, and so with that one's gene set.
func (s *Service) At(ctx context.Context, a *Analysis, tag string) (*Analysis, error) {
	if tag == "" || tag == a.AnnotationTag {
		return a, nil
	}
	var row struct {
		annotatedSet
		upload.ChoicesRow
		ReleaseID string `db:"release_id"`
	}
	err := s.DB.Find(ctx, "annotation tag", &row, `
		SELECT n.release_id`+selectAnnotatedSet+upload.SelectChoices+` FROM annotations n, uploads up`+upload.JoinChoices+`
		WHERE n.analysis_id = ? AND n.tag = ? AND up.id = ?`, a.ID, tag, a.UploadID)
	at := *a
	at.AnnotationTag, at.AnnotationName, at.Choices = tag, row.ReleaseID, row.over(row.Read())
	return &at, err
}

const selectAnnotatedSet = `, n.geneset AS own_geneset, n.geneset_id AS own_geneset_id, n.geneset_version AS own_geneset_version`

// annotatedSet is the gene set of an annotation that has its own.
type annotatedSet struct {
	OwnSet        *string `db:"own_geneset"`
	OwnSetID      int64   `db:"own_geneset_id"`
	OwnSetVersion int     `db:"own_geneset_version"`
}

func (s annotatedSet) over(chosen upload.Choices) upload.Choices {
	if s.OwnSet != nil {
		chosen.GeneSet, chosen.GeneSetID, chosen.GeneSetVersion = *s.OwnSet, s.OwnSetID, s.OwnSetVersion
	}
	return chosen
}
