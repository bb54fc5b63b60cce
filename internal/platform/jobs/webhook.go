package jobs

import (
	"time"

	"github.com/riverqueue/river"
)

// Webhook delivers one event to one of the operator's addresses.
type Webhook struct {
	Endpoint string    `json:"endpoint"`
	ID       string    `json:"id"`
	Type     string    `json:"type"`
	At       time.Time `json:"at"`
	Data     struct {
		Site            string `json:"site"`
		AnalysisID      int64  `json:"analysis_id"`
		AnalysisHash    string `json:"analysis_hash"`
		ReportVersionID int64  `json:"report_version_id,omitempty"`
	} `json:"data"`
}

// Kind implements river.JobArgs.
func (Webhook) Kind() string { return "webhook" }

// InsertOpts implements river.JobArgsWithInsertOpts. River's pauses between 18 attempts add up to nearly four days. The
// pipelines' queue has workers to spare, so a receiver that hangs holds up no mail.
func (Webhook) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: pipelines, MaxAttempts: 18}
}
