// Package store keeps a shop in one SQLite file. All SQL lives here, and no
// transaction leaves the package, so none can span a network call.
//
// What a caller can change is offered as a [Change], which [Once] carries out
// under an idempotency key.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
)

// FileName is the database's name in the data folder.
const FileName = "semel.db"

// readerCount is enough to keep a small server's cores busy beside one slow read.
const readerCount = 4

// Options say how to open a shop.
type Options struct {
	// Serving claims the folder for this process's server and workers. Other
	// commands leave it unset, and may open the shop beside them.
	Serving bool

	KeyTTL     time.Duration
	KeyLease   time.Duration
	StuckAfter time.Duration // the age at which a pending delivery counts as stuck
	Log        *slog.Logger

	BackupEvery time.Duration // 0 is never
	BackupKeep  int

	// Now is the clock. The default is the system's.
	Now func() time.Time
	// Elapsed measures time whatever the clock does. The default is the system's.
	Elapsed func() time.Duration

	// AfterClaim and AfterCommit, if set, run on either side of a key's work: the
	// moments at which a stall or a crash puts the mechanism to the test.
	AfterClaim  func(Key)
	AfterCommit func(Key)
	// OnPrepare, if set, is told of the statements that requests and workers run, so that a test can read their plans.
	OnPrepare func(query string)

	migrations fs.FS
}

// Store is an open shop.
type Store struct {
	options   Options
	folder    string
	clock     *clock
	backingUp sync.Mutex
	serveLock *flock.Flock
	syncFile  *os.File
	writeDB   *sql.DB
	readDB    *sql.DB
	writer    *writer

	repeats      repeatBuffer
	rejections   rejections
	newKeysInRow atomic.Int64

	readers     chan *conn // those that are idle
	openReaders int
}

// Open opens the shop in a folder, creating or upgrading it as needed.
func Open(ctx context.Context, folder string, options Options) (*Store, error) {
	s, err := newStore(folder, options)
	if err != nil {
		return nil, err
	}
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the shop in %s: %w", s.folder, err), s.Close())
	}
	return s, nil
}

func newStore(folder string, options Options) (_ *Store, err error) {
	// It is as durable as fsync, spares the file's timestamps, and is SQLite's own choice on Linux. Not every system has it.
	_, _ = sqlite.Fdatasync(true)
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	if options.migrations == nil {
		options.migrations = migrations
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w", err)
	}
	if err := checkNotRoot(folder); err != nil {
		return nil, err
	}
	// A folder that holds other things is not Semel's to close. Its files are private in any case.
	if entries, err := os.ReadDir(folder); err == nil && len(entries) == 0 {
		_ = os.Chmod(folder, 0o700) //nolint:gosec // A folder needs the right to search it.
	}
	return &Store{
		options: options, folder: folder, clock: newClock(options),
		serveLock: flock.New(filepath.Join(folder, "serve.lock")), readers: make(chan *conn, readerCount),
	}, nil
}

func (s *Store) file() string { return filepath.Join(s.folder, FileName) }

// takeTurn has commands that start together take turns, so that only one of them migrates or restores.
func (s *Store) takeTurn(ctx context.Context) (end func() error, _ error) {
	turn := flock.New(filepath.Join(s.folder, "open.lock"))
	_, err := turn.TryLockContext(ctx, 10*time.Millisecond)
	return turn.Unlock, err
}

func (s *Store) open(ctx context.Context) (err error) {
	endTurn, err := s.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, endTurn()) }()

	if s.options.Serving {
		if err := s.excludeServers(ErrAlreadyServed); err != nil {
			return err
		}
	}
	file := s.file()
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		if backups, _ := s.backupTimes(); len(backups) > 0 {
			return ErrFileGone
		}
	}
	// SQLite would let everyone read a new file. Its log takes the file's rights.
	if s.syncFile, err = os.OpenFile(file, os.O_CREATE|os.O_RDWR, 0o600); err != nil { //nolint:gosec // The user names their own folder.
		return err
	}
	if s.writeDB, err = sql.Open("sqlite", dataSource(file, writerSettings)); err != nil {
		return err
	}
	if err := s.migrate(ctx); err != nil {
		return err
	}
	if s.readDB, err = sql.Open("sqlite", dataSource(file, readerSettings+smallCache)); err != nil {
		return err
	}
	if err := s.connect(ctx); err != nil {
		return err
	}
	if s.options.Serving {
		return s.write(ctx, recoverFromStop)
	}
	return nil
}

// ErrFileGone refuses to start an empty shop, whose backups would push out the real one's.
var ErrFileGone = errors.New(FileName + ` is gone, but its backups are there; put one back with "semel restore", or move them away`)

// ErrAlreadyServed refuses a second server on one folder: it would send every delivery again.
var ErrAlreadyServed = errors.New("another Semel is already serving this folder; stop it first, or choose another folder with --data")

// excludeServers takes the lock that a server holds. The system frees it when
// its process ends, however it ends.
func (s *Store) excludeServers(ifHeld error) error {
	locked, err := s.serveLock.TryLock()
	if err == nil && !locked {
		return ifHeld
	}
	return err
}

const (
	busyTimeout = 5 * time.Second

	// With synchronous=FULL a commit reaches the disk before anyone is answered. Savepoints journal
	// to temporary storage, hence temp_store. What is deleted may be personal, so it is overwritten.
	writerSettings = "_txlock=immediate&_busy_timeout=5000&_synchronous=FULL&_foreign_keys=1" +
		"&_pragma=temp_store(MEMORY)&_pragma=cache_size(-6000)&_pragma=wal_autocheckpoint(0)&_pragma=secure_delete(ON)"
	readerSettings = "mode=ro&_busy_timeout=5000"
	// Every commit empties a reader's cache, so a large one would only hold memory.
	smallCache = "&_pragma=cache_size(-400)"
)

func dataSource(file, settings string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(file), RawQuery: settings}).String()
}

func (s *Store) connect(ctx context.Context) error {
	for range readerCount {
		reader, err := newConn(ctx, s.readDB)
		if err != nil {
			return err
		}
		reader.onPrepare = s.options.OnPrepare
		s.readers <- reader
		s.openReaders++
	}
	writing, err := newConn(ctx, s.writeDB)
	if err != nil {
		return err
	}
	copying, err := newConn(ctx, s.writeDB)
	if err != nil {
		return errors.Join(err, writing.close())
	}
	writing.onPrepare = s.options.OnPrepare
	err = s.clock.recall(writing)
	s.writer = s.startWriter(writing, copying)
	return err
}

// recoverFromStop ends whatever the previous server left under way. Holding
// the folder's lock proves that it is gone, so nobody has to wait for it.
func recoverFromStop(tx *tx) error {
	if err := endLeases(tx); err != nil {
		return err
	}
	if err := failRunsClaimedBefore(tx, tx.now); err != nil {
		return err
	}
	return resumeDeliveries(tx)
}

// Close finishes the reads under way and the writes that are queued, and closes the shop.
func (s *Store) Close() error {
	var errs []error
	for range s.openReaders {
		errs = append(errs, (<-s.readers).close())
	}
	if s.readDB != nil {
		errs = append(errs, s.readDB.Close())
	}
	// The writer goes last, as only it can fold the log back into the file.
	if s.writer != nil {
		errs = append(errs, s.flushRepeats(context.Background()), s.writer.stop())
	}
	if s.writeDB != nil {
		errs = append(errs, s.writeDB.Close())
	}
	// Closing this any earlier would drop SQLite's locks on the file.
	if s.syncFile != nil {
		errs = append(errs, s.syncFile.Close())
	}
	return errors.Join(append(errs, s.serveLock.Unlock())...)
}

// Now reads the shop's clock, at the precision with which times are stored.
func (s *Store) Now() time.Time {
	return s.options.Now().UTC().Truncate(time.Millisecond)
}
