package account

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base32"
	"encoding/base64"
	"errors"
	"fmt"
	"image/png"
	"strings"
	"time"

	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/problem"
)

const (
	codeSeconds   = 30
	recoveryCodes = 10
)

var (
	errWrongCode = problem.Invalid("wrong_otp_token", "Two factor authentication code is wrong")
	errCodeState = problem.Conflict("two_factor_state_error", "Two-factor authentication has changed in the meantime. Load the page again.")
)

func (u userRow) seedPurpose() string { return fmt.Sprint("two-factor seed of user ", u.ID) }

// TwoFactor is the state of a user's second factor.
type TwoFactor struct {
	Enabled   bool `json:"enabled"`
	Required  bool `json:"required" doc:"By the site"`
	CodesLeft int  `json:"recovery_codes_left"`
}

// Offer is a seed for an authenticator app. It takes effect when one of its codes is verified.
type Offer struct {
	Secret string `json:"secret" doc:"In base 32, for typing in"`
	URI    string `json:"otpauth_uri"`
	QR     string `json:"qr_code" doc:"The address as a PNG, in a data: URL"`
}

// Verified says what a right code has led to.
type Verified struct {
	RecoveryCodes []string `json:"recovery_codes,omitempty" doc:"Given once, when they are made"`
}

// offer repeats an earlier seed that was never verified, because an app may hold it already.
func (s *Service) offer(ctx context.Context, caller identity.Caller, in *optionalProof) (*api.Body[Offer], error) {
	user, err := s.proven(ctx, caller, in)
	if err != nil || user.OTPSecret != "" {
		return nil, cmp.Or[error](err, errCodeState)
	}
	seed, err := s.Secrets.Open(user.seedPurpose(), user.OTPOffered)
	if err != nil {
		seed = string(randomBytes(20))
		if err := s.DB.Exec(ctx, `UPDATE users SET otp_offered = ? WHERE id = ?`, s.Secrets.Seal(user.seedPurpose(), seed), user.ID); err != nil {
			return nil, err
		}
	}
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "Variantry", AccountName: user.Username, Period: codeSeconds, Secret: []byte(seed)})
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	picture, err := key.Image(400, 400)
	if err == nil {
		err = png.Encode(&file, picture)
	}
	return api.Reply(Offer{key.Secret(), key.URL(), "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())}, err)
}

func randomBytes(n int) []byte {
	random := make([]byte, n)
	_, _ = rand.Read(random) // it never fails
	return random
}

// stepOf returns the time step that a code is of, or 0. It allows for a clock that is one step off.
func stepOf(code, seed string, now time.Time) (found int64) {
	for step := now.Unix()/codeSeconds - 1; step <= now.Unix()/codeSeconds+1; step++ {
		expected, err := hotp.GenerateCode(base32.StdEncoding.EncodeToString([]byte(seed)), uint64(step))
		if err == nil && subtle.ConstantTimeCompare([]byte(code), []byte(expected)) == 1 {
			found = step
		}
	}
	return found
}

// plainCode drops what people put between a code's groups.
func plainCode(typed string) string {
	return strings.ToUpper(strings.ReplaceAll(strings.Join(strings.Fields(typed), ""), "-", ""))
}

// spend uses up a code of the app or a recovery code. The database decides, so of two requests with one code only one wins.
func (s *Service) spend(ctx context.Context, tx *database.Tx, user userRow, code string) error {
	if len(code) > 6 {
		spent, err := tx.Change(ctx, `DELETE FROM recovery_codes WHERE user_id = ? AND code_hash = ?`, user.ID, HashToken(code))
		if err != nil || !spent {
			return cmp.Or[error](err, errWrongCode)
		}
		return record(ctx, tx, user.caller(), user.ID, "recovery_code_used")
	}
	seed, err := s.Secrets.Open(user.seedPurpose(), cmp.Or(user.OTPSecret, user.OTPOffered))
	if err != nil {
		return err
	}
	step := stepOf(code, seed, time.Now())
	if spent, err := tx.Change(ctx, `UPDATE users SET otp_step = ? WHERE id = ? AND otp_step < ?`, step, user.ID, step); err != nil || !spent {
		return cmp.Or[error](err, errWrongCode)
	}
	return nil
}

type typedCode struct {
	Code string `json:"code" maxLength:"64" doc:"Six digits from the app or, to sign in, a recovery code"`
}

// verify finishes a sign-in that awaits a code, or else the setting up of an offered seed.
func (s *Service) verify(ctx context.Context, caller identity.Caller, in *api.Body[typedCode]) (*withCookies[Verified], error) {
	user, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, caller.UserID)
	signingIn := sessionOf(ctx).Step == api.StepCode
	if err != nil || signingIn != (user.OTPSecret != "") || user.OTPSecret+user.OTPOffered == "" {
		return nil, cmp.Or[error](err, errCodeState)
	}
	if err := codesOfUser.Take(ctx, s.DB.Conn, user.ID); err != nil {
		return nil, err
	}
	var answer withCookies[Verified]
	err = s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		if err := cmp.Or(s.spend(ctx, tx, user, plainCode(in.Body.Code)), codesOfUser.Refund(ctx, tx.Conn, user.ID)); err != nil {
			return err
		}
		if signingIn {
			session, err := start(ctx, tx, user, false)
			answer.Cookies = session.cookies(ctx)
			return err
		}
		answer.Body.RecoveryCodes, err = s.renewRecoveryCodes(ctx, tx, caller, "two_factor_enabled")
		return errors.Join(err,
			tx.Exec(ctx, `UPDATE users SET otp_secret = ?, otp_offered = '' WHERE id = ?`, user.OTPOffered, user.ID),
			endSessions(ctx, tx, user.ID, sessionOf(ctx).hash))
	})
	if signingIn && errors.Is(err, errWrongCode) {
		err = s.refuse(ctx, user, err)
	}
	return &answer, err
}

// renewRecoveryCodes makes codes of 120 bits, for which a plain hash is enough.
func (s *Service) renewRecoveryCodes(ctx context.Context, tx *database.Tx, caller identity.Caller, action string) ([]string, error) {
	codes, err := make([]string, recoveryCodes), tx.Exec(ctx, `DELETE FROM recovery_codes WHERE user_id = ?`, caller.UserID)
	for i := range codes {
		text := rand.Text()[:24]
		codes[i] = strings.Join([]string{text[:6], text[6:12], text[12:18], text[18:]}, "-")
		err = errors.Join(err, tx.Exec(ctx, `INSERT INTO recovery_codes (user_id, code_hash) VALUES (?, ?)`, caller.UserID, HashToken(text)))
	}
	return codes, errors.Join(err, s.noteTwoFactor(ctx, tx, caller, caller.UserID, action))
}

func (s *Service) noteTwoFactor(ctx context.Context, tx *database.Tx, by identity.Caller, userID int64, action string) error {
	return errors.Join(record(ctx, tx, by, userID, action), s.Mail.Send(ctx, tx, jobs.Mail{Letter: "two_factor_changed", UserID: userID}))
}

// removeTwoFactor also ends the user's other sessions, among which may be one on a lost phone.
func (s *Service) removeTwoFactor(ctx context.Context, by identity.Caller, userID int64) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		return errors.Join(
			tx.Exec(ctx, `UPDATE users SET otp_secret = '', otp_offered = '', otp_step = 0 WHERE id = ?`, userID),
			tx.Exec(ctx, `DELETE FROM recovery_codes WHERE user_id = ?`, userID),
			codesOfUser.Clear(ctx, tx.Conn, userID),
			endSessions(ctx, tx, userID, sessionOf(ctx).hash),
			s.noteTwoFactor(ctx, tx, by, userID, "two_factor_disabled"))
	})
}

// ResetTwoFactor turns a user's second factor off, for the operator.
func (s *Service) ResetTwoFactor(ctx context.Context, username string) error {
	user, err := s.Named(ctx, username)
	if err != nil {
		return err
	}
	return s.removeTwoFactor(ctx, identity.System(user.SiteID), user.UserID)
}

type optionalProof struct{ Body *Proof }

func (s *Service) proven(ctx context.Context, caller identity.Caller, in *optionalProof) (userRow, error) {
	if err := s.prove(ctx, caller, *cmp.Or(in.Body, &Proof{})); err != nil {
		return userRow{}, err
	}
	return userWhere(ctx, s.DB.Conn, `u.id = ?`, caller.UserID)
}

func (s *Service) twoFactorRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "getTwoFactor", Pattern: "GET one_time_code/", Needs: identity.Read, SessionOnly: true, Summary: "Whether the caller has two-factor codes"},
		func(ctx context.Context, caller identity.Caller, _ *api.None) (*api.Body[TwoFactor], error) {
			user, err := userWhere(ctx, s.DB.Conn, `u.id = ?`, caller.UserID)
			state := TwoFactor{Enabled: user.OTPSecret != "", Required: user.RequireTwoFactor}
			err = cmp.Or(err, s.DB.Get(ctx, &state.CodesLeft, `SELECT count(*) FROM recovery_codes WHERE user_id = ?`, user.ID))
			return api.Reply(state, err)
		})
	api.Handle(a, api.Route{ID: "offerTwoFactor", Pattern: "POST one_time_code/", Needs: identity.Read, Credentials: true, During: []api.Step{api.StepTwoFactor}, Summary: "Begin to set them up"}, s.offer)
	api.Handle(a, api.Route{
		ID: "verifyCode", Pattern: "POST verify_code/", Needs: identity.Read, Credentials: true, During: []api.Step{api.StepCode, api.StepTwoFactor},
		Summary: "Give a code, to finish signing in or setting up",
	}, s.verify)
	api.Handle(a, api.Route{ID: "disableTwoFactor", Pattern: "DELETE one_time_code/", Needs: identity.Read, Credentials: true, Summary: "Turn them off. If the site requires them, new ones must then be set up"},
		func(ctx context.Context, caller identity.Caller, in *optionalProof) (*api.None, error) {
			if user, err := s.proven(ctx, caller, in); err != nil || user.OTPSecret == "" {
				return nil, err
			}
			return nil, s.removeTwoFactor(ctx, caller, caller.UserID)
		})
	api.Handle(a, api.Route{ID: "renewRecoveryCodes", Pattern: "POST recovery_codes/", Needs: identity.Read, Credentials: true, Summary: "Replace the recovery codes"},
		func(ctx context.Context, caller identity.Caller, in *optionalProof) (*api.Body[Verified], error) {
			if user, err := s.proven(ctx, caller, in); err != nil || user.OTPSecret == "" {
				return nil, cmp.Or[error](err, errCodeState)
			}
			var answer Verified
			err := s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
				answer.RecoveryCodes, err = s.renewRecoveryCodes(ctx, tx, caller, "recovery_codes_renewed")
				return err
			})
			return api.Reply(answer, err)
		})
}
