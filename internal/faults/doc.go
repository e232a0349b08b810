// Package faults has only tests. They plant faults in candidates, and show that
// the gate finds and shrinks each one and that every law can fail.
package faults
