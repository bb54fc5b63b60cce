package analysis

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/variantry/variantry/internal/platform/audit"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

var finishedStates = []string{"diagnosed", "undiagnosed"}

// Inspection is how far the review of a case has come, and who has it.
type Inspection struct {
	State      string `json:"state" enum:"new,in_review,awaiting_confirmation,diagnosed,undiagnosed"`
	AssignedTo *int64 `json:"assigned_to" db:"assigned_to" doc:"The user's id"`
	Assignee   string `json:"assignee" doc:"That user's name; empty if the case is not assigned"`
	DueDate    string `json:"due_date" db:"due_date" doc:"A day, such as 2030-01-31, or empty"`
	Revision   int64  `json:"revision" doc:"Counts the changes"`
}

// InspectionStep is an inspection as someone left it.
type InspectionStep struct {
	Inspection
	CreatedBy string        `json:"created_by" db:"created_by"`
	Created   database.Time `json:"creation_timestamp" db:"created_at"`
}

// InspectionState is an inspection with its history.
type InspectionState struct {
	Inspection
	SMAHash string           `json:"sma_hash"`
	Locked  bool             `json:"locked" doc:"The case is finished, so its assignment and due date cannot change"`
	History []InspectionStep `json:"history" doc:"Newest first"`
}

// InspectionState returns the inspection of an analysis's case.
func (s *Service) InspectionState(ctx context.Context, a *Analysis) (*InspectionState, error) {
	state := &InspectionState{a.Inspection, a.Hash, slices.Contains(finishedStates, a.Inspection.State), []InspectionStep{}}
	return state, s.DB.Select(ctx, &state.History, `
		SELECT i.state, i.assigned_to, coalesce(assignee.username, '') AS assignee, i.due_date, i.revision, i.created_at, u.username AS created_by
		FROM inspection_steps i JOIN users u ON u.id = i.created_by LEFT JOIN users assignee ON assignee.id = i.assigned_to
		WHERE i.case_id = ? AND i.revision <= ? ORDER BY i.revision DESC`, a.CaseID, state.Revision)
}

// Inspected names the case whose inspection is changed.
type Inspected struct {
	SMAHash  string `json:"sma_hash" pattern:"^[\\w-]*$" doc:"The analysis's hash"`
	Replaces *int64 `json:"replaces,omitempty" doc:"The revision that the person saw. If there is a newer one, this is refused"`
}

// Assignment gives a case to a user, or a day by which it is due. What it omits stays as it is.
type Assignment struct {
	Inspected
	AssignedTo UserChoice `json:"assigned_to,omitzero" doc:"An id from assignees/, or null for nobody"`
	DueDate    *string    `json:"due_date,omitempty" maxLength:"10" doc:"A day, such as 2030-01-31, or empty for none"`
	ComingTo   string     `json:"coming_to,omitempty" enum:"new,in_review,awaiting_confirmation,diagnosed,undiagnosed" doc:"Also moves it to this state"`
}

// UserChoice tells a null, which is nobody, from a field that is left out.
type UserChoice struct {
	Given bool
	ID    *int64
}

// Schema is that of the id.
func (UserChoice) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeInteger, Nullable: true}
}

// UnmarshalJSON runs only for a field that is there.
func (c *UserChoice) UnmarshalJSON(text []byte) error {
	c.Given = true
	return json.Unmarshal(text, &c.ID)
}

// Resolution moves a case to another state. Any state can follow any other, so a finished case can be reopened.
type Resolution struct {
	Inspected
	ComingTo   string     `json:"coming_to" enum:"new,in_review,awaiting_confirmation,diagnosed,undiagnosed"`
	AssignedTo UserChoice `json:"assigned_to,omitzero" doc:"Also assigns it"`
}

// Assignee is a user who can be given cases.
type Assignee struct {
	ID       int64  `json:"id"`
	Username string `json:"username"`
}

// Assignees returns the active users of a site, and of its parent, who may judge variants.
func (s *Service) Assignees(ctx context.Context, siteID int64) ([]Assignee, error) {
	roles := slices.DeleteFunc(slices.Clone(identity.Roles), func(r identity.Role) bool { return !slices.Contains(r.Permissions(), identity.Edit) })
	users := []Assignee{}
	err := s.DB.Select(ctx, &users, `
		SELECT id, username FROM users WHERE (site_id = ? OR site_id = (SELECT parent_id FROM sites WHERE id = ?)) AND role IN (?) AND active
		ORDER BY username_key`, siteID, siteID, roles)
	return users, err
}

// Assign changes who has a case and when it is due, unless it is finished and stays so.
func (s *Service) Assign(ctx context.Context, caller identity.Caller, request Assignment) (*InspectionState, error) {
	return s.assign(ctx, caller, request, true)
}

// Resolve moves a case to another state.
func (s *Service) Resolve(ctx context.Context, caller identity.Caller, request Resolution) (*InspectionState, error) {
	return s.assign(ctx, caller, Assignment{Inspected: request.Inspected, AssignedTo: request.AssignedTo, ComingTo: request.ComingTo}, false)
}

// assign serves both calls. In a resolution, naming the present assignee assigns nothing.
func (s *Service) assign(ctx context.Context, caller identity.Caller, request Assignment, assigns bool) (*InspectionState, error) {
	a, err := s.Get(ctx, caller, request.SMAHash)
	if err != nil {
		return nil, err
	}
	users, err := s.Assignees(ctx, a.SiteID)
	if err != nil {
		return nil, err
	}
	action, id := request.ComingTo, request.AssignedTo.ID
	if assigns && cmp.Or(action, a.Inspection.State) == a.Inspection.State {
		action = "assigned"
	}
	return s.inspect(ctx, caller, a, request.Replaces, action, func(i *Inspection) error {
		wasFinished := slices.Contains(finishedStates, i.State)
		i.State = cmp.Or(request.ComingTo, i.State)
		switch other := request.AssignedTo.Given && *cmp.Or(id, new(int64)) != *cmp.Or(i.AssignedTo, new(int64)); {
		case (assigns || other) && wasFinished && slices.Contains(finishedStates, i.State):
			return problem.Conflict("case_finished_error", "A case marked diagnosed or undiagnosed can no longer have its assignment changed.")
		case other && id != nil && !slices.ContainsFunc(users, func(u Assignee) bool { return u.ID == *id }):
			return problem.Invalid("unknown_assignee_error", "A case can be assigned only to a user of its site who may judge variants.")
		case other:
			i.AssignedTo = id
		}
		if request.DueDate == nil {
			return nil
		}
		i.DueDate = *request.DueDate
		return checkDay(i.DueDate)
	})
}

func (s *Service) inspect(
	ctx context.Context, caller identity.Caller, a *Analysis, replaces *int64, action string, change func(*Inspection) error,
) (*InspectionState, error) {
	err := s.DB.InTx(ctx, func(tx *database.Tx) error {
		var i Inspection
		err := tx.Get(ctx, &i, `
			UPDATE cases SET inspection_revision = inspection_revision + 1 WHERE id = ?
			RETURNING inspection_state AS state, assigned_to, due_date, inspection_revision AS revision`, a.CaseID)
		if err != nil {
			return err
		}
		if replaces != nil && *replaces != i.Revision-1 {
			return problem.Conflict("inspection_changed_error", "Someone has changed this case's status or assignment. Look at it again.")
		}
		if err := change(&i); err != nil {
			return err
		}
		return errors.Join(
			tx.Exec(ctx, `UPDATE cases SET inspection_state = ?, assigned_to = ?, due_date = ? WHERE id = ?`, i.State, i.AssignedTo, i.DueDate, a.CaseID),
			tx.Exec(ctx, `INSERT INTO inspection_steps (case_id, revision, state, assigned_to, due_date, created_by, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
				a.CaseID, i.Revision, i.State, i.AssignedTo, i.DueDate, caller.UserID, database.Now()),
			audit.Record(ctx, tx, caller, audit.Event{Kind: "inspection", ID: a.CaseID, Action: action, CaseID: a.CaseID}),
		)
	})
	if err != nil {
		return nil, err
	}
	if a, err = s.Get(ctx, caller, a.Hash); err != nil {
		return nil, err
	}
	return s.InspectionState(ctx, a)
}
