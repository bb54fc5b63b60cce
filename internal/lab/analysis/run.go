package analysis

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"

	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Run is the analyses that were uploaded together.
type Run struct {
	RunName
	Analyses       int             `json:"analysis_count" db:"analysis_count"`
	Done           int             `json:"done_count" db:"done_count"`
	Failed         int             `json:"failed_count" db:"failed_count"`
	Synthetic      bool            `json:"synthetic" doc:"The run holds an invented sample"`
	CreatedBy      string          `json:"created_by" db:"created_by"`
	Created        database.Time   `json:"creation_timestamp" db:"created_at"`
	SiteID         int64           `json:"-" db:"site_id"`
	UploadID       int64           `json:"upload_id" db:"upload_id"`
	Type           upload.Type     `json:"analysis_type" db:"-"`
	Assembly       genome.Assembly `json:"assembly"`
	upload.Choices `db:"-"`
}

type runRow struct {
	Run
	upload.ChoicesRow
}

func (r runRow) run() Run {
	r.Type, r.Choices = r.StoredType, r.Read()
	return r.Run
}

const selectRun = `
	SELECT r.id, r.hash, r.name, r.created_at, u.username AS created_by, r.site_id, r.upload_id, up.assembly` + upload.SelectChoices + `,
		(SELECT count(*) FROM analyses WHERE run_id = r.id) AS analysis_count,
		(SELECT count(*) FROM analyses WHERE run_id = r.id AND status = '` + string(Completed) + `') AS done_count,
		(SELECT count(*) FROM analyses WHERE run_id = r.id AND status = '` + string(Failed) + `') AS failed_count,
		EXISTS (SELECT 1 FROM analyses WHERE run_id = r.id AND invented) AS synthetic
	FROM runs r JOIN users u ON u.id = r.created_by JOIN uploads up ON up.id = r.upload_id` + upload.JoinChoices + `
	WHERE r.site_id IN (?)`

// RunExists reports whether a site has a run with a name, in any letter case.
func (s *Service) RunExists(ctx context.Context, siteID int64, name string) (found bool, err error) {
	err = s.DB.Get(ctx, &found, `SELECT EXISTS (SELECT 1 FROM runs WHERE site_id = ? AND name_key = ?)`, siteID, database.Fold(name))
	return found, err
}

// ensureRun returns an upload's run, which its first analysis makes.
func ensureRun(ctx context.Context, tx *database.Tx, caller identity.Caller, source upload.Upload) (id int64, err error) {
	err = tx.Exec(ctx, `
		INSERT INTO runs (hash, site_id, upload_id, name, name_key, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT DO NOTHING`,
		database.NewHash(), caller.SiteID, source.ID, source.RunName, database.Fold(source.RunName), caller.UserID, database.Now())
	if err != nil {
		return 0, err
	}
	if err = tx.Get(ctx, &id, `SELECT id FROM runs WHERE upload_id = ?`, source.ID); errors.Is(err, sql.ErrNoRows) {
		return 0, upload.ErrRunExists
	}
	return id, err
}

// Run returns a run by its hash or its id.
func (s *Service) Run(ctx context.Context, caller identity.Caller, hashOrID string) (Run, error) {
	var row runRow
	id, _ := strconv.ParseInt(hashOrID, 10, 64)
	err := s.DB.Find(ctx, "run", &row, selectRun+` AND (r.hash = ? OR r.id = ?)`, caller.Sites(), hashOrID, id)
	return row.run(), err
}

// RunQuery chooses a page of runs.
type RunQuery struct {
	api.Paging
	Uploaded
	Ordering string `query:"ordering" enum:"-id,id,name,-name" default:"-id"`
	Search   string `query:"search" maxLength:"200" doc:"Part of a run's name, or of one of its samples'"`
}

var runOrderings = map[string]string{"id": "r.id", "name": "r.name_key", "-name": "r.name_key DESC"}

// Runs returns a page of runs, newest first unless the query says otherwise.
func (s *Service) Runs(ctx context.Context, caller identity.Caller, query RunQuery) (api.List[Run], error) {
	const has = `EXISTS (SELECT 1 FROM analyses a JOIN samples s ON s.id = a.sample_id WHERE a.run_id = r.id AND `
	list, pattern, where := api.List[Run]{Results: []Run{}}, database.Containing(query.Search), query.conditions(caller, "r.created_at")
	where.add(query.Search != "", database.Like("r.name_key")+` OR `+has+database.Like("s.name_key")+`)`, pattern, pattern)
	where.add(query.Progress == "done", `NOT `+has+`NOT `+progressOf["done"]+`)`)
	where.add(query.Progress != "done" && query.Progress != "", has+progressOf[query.Progress]+`)`)
	var rows []runRow
	err := errors.Join(
		s.DB.Get(ctx, &list.Count, `SELECT count(*) FROM runs r JOIN uploads up ON up.id = r.upload_id WHERE r.site_id IN (?)`+where.sql, where.args...),
		s.DB.Select(ctx, &rows, selectRun+where.sql+` ORDER BY `+cmp.Or(runOrderings[query.Ordering], "r.id DESC")+` LIMIT ? OFFSET ?`,
			append(slices.Clip(where.args), query.PageSize, query.Offset())...),
	)
	for _, row := range rows {
		list.Results = append(list.Results, row.run())
	}
	return list, err
}
