package analysis

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Uploaded chooses runs or analyses by how and when they came in.
type Uploaded struct {
	Type          string    `query:"analysis_type" enum:"germline,somatic,germline_vcf,somatic_vcf,germline_gvcf,somatic_gvcf"`
	GenomeVersion string    `query:"genome_version" enum:"hg19,hg38"`
	Progress      string    `query:"progress" enum:"running,done,failed" doc:"running includes queued. A run is done when all its analyses are, and otherwise as any of them"`
	After         time.Time `query:"created_after" doc:"Made at or after this moment"`
	Before        time.Time `query:"created_before" doc:"Made before this moment"`
}

// ListQuery chooses a page of analyses.
type ListQuery struct {
	api.Paging
	Uploaded
	Ordering   string `query:"ordering" enum:"-id,id,sample_name,-sample_name,due_date" default:"-id" doc:"Cases with no due date come last"`
	Search     string `query:"search" maxLength:"200" doc:"Part of a sample name, a run name, a case id or a tag, or an analysis's id"`
	UploadID   int64  `query:"upload_id" doc:"Only the analyses of this upload"`
	Inspection string `query:"inspection_state" enum:"open,new,in_review,awaiting_confirmation,diagnosed,undiagnosed" doc:"open is any of the three before a case is finished"`
	AssignedTo string `query:"assigned_to" pattern:"^(me|nobody|\\d{1,18})$" doc:"A user's id, me or nobody"`
	DueBy      string `query:"due_by" doc:"Only cases that are due on or before this day, such as 2030-01-31"`
	Tag        string `query:"tag" maxLength:"50"`
}

var analysisOrderings = map[string]string{
	"-id": "a.id DESC", "id": "a.id", "sample_name": "s.name_key, a.id", "-sample_name": "s.name_key DESC, a.id DESC",
	"due_date": "c.due_date = '', c.due_date, a.id",
}

// conditions collects the optional parts of a WHERE clause.
type conditions struct {
	sql  string
	args []any
}

func (c *conditions) add(asked bool, condition string, args ...any) {
	if asked {
		c.sql, c.args = c.sql+` AND (`+condition+`)`, append(c.args, args...)
	}
}

// The conditions on the analysis a, by its progress.
var progressOf = map[string]string{
	"running": `a.status NOT IN ('` + string(Completed) + `', '` + string(Failed) + `')`,
	"done":    `a.status = '` + string(Completed) + `'`,
	"failed":  `a.status = '` + string(Failed) + `'`,
}

// conditions starts with the caller's sites, and needs the upload as up.
func (u Uploaded) conditions(caller identity.Caller, createdAt string) *conditions {
	c := &conditions{args: []any{caller.Sites()}}
	assembly, _ := genome.ParseAssembly(u.GenomeVersion)
	c.add(u.Type != "", `up.analysis_type = ?`, u.Type)
	c.add(assembly != "", `up.assembly = ?`, assembly)
	c.add(!u.After.IsZero(), createdAt+` >= ?`, u.After.UnixMilli())
	c.add(!u.Before.IsZero(), createdAt+` < ?`, u.Before.UnixMilli())
	return c
}

func (q ListQuery) conditions(caller identity.Caller, runID int64) *conditions {
	c, pattern := q.Uploaded.conditions(caller, "a.created_at"), database.Containing(q.Search)
	id, _ := strconv.ParseInt(strings.TrimSpace(q.Search), 10, 64)
	assignee, _ := strconv.ParseInt(q.AssignedTo, 10, 64)
	if q.AssignedTo == "me" {
		assignee = caller.UserID
	}
	c.add(runID != 0, `a.run_id = ?`, runID)
	c.add(q.UploadID != 0, `r.upload_id = ?`, q.UploadID)
	c.add(q.Search != "", database.Like("s.name_key")+` OR `+database.Like("r.name_key")+` OR `+database.Like("c.label_key")+` OR a.id = ?
		OR EXISTS (SELECT 1 FROM case_tags WHERE case_id = c.id AND `+database.Like("tag_key")+`)`, pattern, pattern, pattern, id, pattern)
	c.add(q.Progress != "", progressOf[q.Progress])
	c.add(q.Inspection == "open", `c.inspection_state NOT IN (?)`, finishedStates)
	c.add(q.Inspection != "open" && q.Inspection != "", `c.inspection_state = ?`, q.Inspection)
	c.add(q.AssignedTo != "", `coalesce(c.assigned_to, 0) = ?`, assignee)
	c.add(q.DueBy != "", `c.due_date <> '' AND c.due_date <= ?`, q.DueBy)
	c.add(q.Tag != "", `EXISTS (SELECT 1 FROM case_tags WHERE case_id = c.id AND tag_key = ?)`, database.Fold(q.Tag))
	return c
}

// checkDay refuses text that is neither a day nor empty.
func checkDay(day string) error {
	if _, err := time.Parse(time.DateOnly, day); day != "" && err != nil {
		return problem.Invalid("invalid_day_error", "A day is written like 2030-01-31.")
	}
	return nil
}

// List returns a page of analyses: those of one run, or all if runID is 0.
func (s *Service) List(ctx context.Context, caller identity.Caller, runID int64, query ListQuery) (api.List[Analysis], error) {
	list, where := api.List[Analysis]{Results: []Analysis{}}, query.conditions(caller, runID)
	audit.NoteRead(ctx, caller, audit.Event{Kind: "site", ID: caller.SiteID, Action: "samples_listed"})
	err := checkDay(query.DueBy)
	if err == nil {
		from := fromAnalyses
		if where.sql == "" { // the joins drop no row, and without them the index alone answers
			from = ` FROM analyses a WHERE a.site_id IN (?)`
		}
		err = s.DB.Get(ctx, &list.Count, `SELECT count(*)`+from+where.sql, where.args...)
	}
	if err == nil {
		list.Results, err = s.read(ctx, where.sql+` ORDER BY `+analysisOrderings[query.Ordering]+` LIMIT ? OFFSET ?`,
			append(slices.Clip(where.args), query.PageSize, query.Offset())...)
	}
	return list, err
}

// Minimal is as much of an analysis as a picker needs.
type Minimal struct {
	ID            int64   `json:"id"`
	Hash          string  `json:"hash"`
	SampleName    string  `json:"sample_name"`
	SampleType    string  `json:"sample_type"`
	CaseLabel     string  `json:"case_id"`
	Run           RunName `json:"run"`
	AnnotationTag string  `json:"annotation_tag"`
	State         State   `json:"state"`
}

func (a Analysis) minimal() Minimal {
	return Minimal{a.ID, a.Hash, a.SampleName, a.SampleType, a.CaseLabel, a.Run, a.AnnotationTag, a.State}
}

func shortened[Whole, Short any](list api.List[Whole], shorten func(Whole) Short) api.List[Short] {
	short := api.List[Short]{Count: list.Count, Results: make([]Short, len(list.Results))}
	for i, row := range list.Results {
		short.Results[i] = shorten(row)
	}
	return short
}
