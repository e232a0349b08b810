package wire

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/proc"
)

// grace is how long a process gets to act on the end of its input.
const grace = time.Second

// process is one life of a program.
type process struct {
	cmd           *exec.Cmd
	stdin, stdout *os.File
	replies       *bufio.Reader
	stderr        proc.Tail
	exited        chan struct{}
}

func start(program *Program) (*process, error) {
	theirIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	stdout, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	defer theirOut.Close()

	p := &process{stdin: stdin, stdout: stdout, replies: bufio.NewReaderSize(casefile.Text(stdout), 64<<10), exited: make(chan struct{})}
	p.cmd = exec.Command(program.Argv[0], program.Argv[1:]...)
	p.cmd.Dir, p.cmd.Env = program.Dir, program.Env
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = theirIn, theirOut, &p.stderr
	p.cmd.WaitDelay = 100 * time.Millisecond // a descendant may hold standard error open
	proc.Isolate(p.cmd)
	if err := p.cmd.Start(); err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	go func() {
		_ = p.cmd.Wait() // fate reads the outcome
		proc.KillTree(p.cmd)
		close(p.exited)
	}()
	return p, nil
}

// exchange writes a request and reads a line, and says whether that took past the
// timeout. With coax, a silent process first sees its input end: one that
// buffers its output then gives itself away by replying.
func (p *process) exchange(ctx context.Context, request []byte, timeout time.Duration, coax bool) (line []byte, late bool, err error) {
	end := p.kill
	if coax {
		end = p.finish
	}
	timer := time.AfterFunc(timeout, end)
	defer context.AfterFunc(ctx, p.kill)()

	// A failed write means that the process has gone or closed its input. The read tells how.
	_, _ = p.stdin.Write(request)
	line, err = readLine(p.replies)
	return line, !timer.Stop(), err
}

// unread is what the process has written beyond its last reply, blanks aside.
func (p *process) unread() []byte {
	buffered, _ := p.replies.Peek(p.replies.Buffered()) // it cannot fail on what is buffered
	return bytes.TrimSpace(buffered)
}

// fate says what became of a process whose output has ended.
func (p *process) fate() string {
	select {
	case <-p.exited:
		return "the program ended (" + p.cmd.ProcessState.String() + ")"
	case <-time.After(grace):
		return "the program closed its standard output"
	}
}

func (p *process) finish() {
	_ = p.stdin.Close()
	select {
	case <-p.exited:
		time.Sleep(10 * time.Millisecond) // lets a reader take the last reply
	case <-time.After(grace):
	}
	p.kill()
}

// kill ends the process tree, and releases whoever is blocked on its pipes.
func (p *process) kill() {
	select {
	case <-p.exited:
	default:
		proc.KillTree(p.cmd)
		<-p.exited
	}
	_, _ = p.stdin.Close(), p.stdout.Close()
}
