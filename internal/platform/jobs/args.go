package jobs

import "github.com/riverqueue/river"

// Job arguments hold ids only, so that a person can be erased. Their kinds and JSON names are stored.

// Annotate turns an analysis's calls into the variant files of one annotation tag.
type Annotate struct {
	SiteID       int64  `json:"site_id"`
	AnalysisHash string `json:"analysis_hash"`
	Tag          string `json:"tag"`
}

// Kind implements river.JobArgs.
func (Annotate) Kind() string { return "annotate" }

// Pipeline follows an analysis's read pipeline.
type Pipeline struct {
	SiteID       int64  `json:"site_id"`
	AnalysisHash string `json:"analysis_hash"`
}

// Kind implements river.JobArgs.
func (Pipeline) Kind() string { return "read_pipeline" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Pipeline) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: pipelines} }

// SweepPipelines removes what pipelines that failed long ago have left.
type SweepPipelines struct{}

// Kind implements river.JobArgs.
func (SweepPipelines) Kind() string { return "sweep_pipelines" }

// Import copies an upload's files from a site's bucket, and starts their analyses.
type Import struct {
	UploadID int64 `json:"upload_id"`
}

// Kind implements river.JobArgs.
func (Import) Kind() string { return "bucket_import" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Import) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: transfers, MaxAttempts: 5}
}

// Shelve moves an analysis's alignments into the archive or out of it, as their row says.
type Shelve struct {
	AnalysisID int64 `json:"analysis_id"`
}

// Kind implements river.JobArgs.
func (Shelve) Kind() string { return "shelve_alignments" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (Shelve) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: transfers, MaxAttempts: 15}
}

// CleanUp removes what abandoned uploads have left.
type CleanUp struct{}

// Kind implements river.JobArgs.
func (CleanUp) Kind() string { return "clean_up_uploads" }

// Join gathers the genotypes of a multisample analysis.
type Join struct {
	SiteID        int64 `json:"site_id"`
	MultisampleID int64 `json:"multisample_id"`
}

// Kind implements river.JobArgs.
func (Join) Kind() string { return "join_samples" }

// CallCNVs compares the depths of a CNV analysis's samples.
type CallCNVs struct {
	SiteID int64  `json:"site_id"`
	Hash   string `json:"cnv_analysis_hash"`
}

// Kind implements river.JobArgs.
func (CallCNVs) Kind() string { return "call_cnvs" }

// Mail writes one letter to a user. ObjectID is what it is about, where the letter needs that.
type Mail struct {
	Letter   string `json:"letter"`
	UserID   int64  `json:"user_id"`
	ObjectID int64  `json:"object_id,omitempty"`
}

// Kind implements river.JobArgs.
func (Mail) Kind() string { return "mail" }

// InsertOpts implements river.JobArgsWithInsertOpts. River's pauses between ten attempts add up to about four hours.
func (Mail) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: notices, MaxAttempts: 10} }

// SweepAccess removes the sign-ins, links and counts of attempts whose time is over.
type SweepAccess struct{}

// Kind implements river.JobArgs.
func (SweepAccess) Kind() string { return "sweep_access" }

// RemoveFiles takes the files whose rows have gone out of the store.
type RemoveFiles struct{}

// Kind implements river.JobArgs.
func (RemoveFiles) Kind() string { return "remove_files" }

// InsertOpts implements river.JobArgsWithInsertOpts.
func (RemoveFiles) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: transfers, MaxAttempts: 25}
}

// Retain applies the retention rules.
type Retain struct{}

// Kind implements river.JobArgs.
func (Retain) Kind() string { return "apply_retention" }
