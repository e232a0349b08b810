package explain

import (
	"errors"
	"fmt"
	"strings"

	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/model/spec"
)

func (j *job) chooseManager() error {
	master, set := j.conf.Get(keyMaster)
	mode, modeSet := j.conf.Get(keyDeployMode)
	if !modeSet {
		mode = conffile.Setting{Key: keyDeployMode, Value: "client", Origin: conffile.Origin{Kind: conffile.Default}}
	}
	// A master's address is never shown: it may hold a password.
	shown := master.Value
	switch url := master.Value; {
	case !set && j.workers == nil:
		return j.noMaster()
	case !set:
		j.Manager = standalone
	case strings.Contains(url, " #"), strings.Contains(url, "\t#"):
		j.problem(noteBadValue, master, "%s", trailingComment)
	case url == "yarn":
		j.Manager = yarn
	case (url == "yarn-client" || url == "yarn-cluster") && j.Spark != spec.Spark24:
		j.problem(noteBadValue, master, "is %s, which only Spark 2.4 takes. Write --master yarn --deploy-mode %s.", url, url[len("yarn-"):])
	case url == "yarn-client" || url == "yarn-cluster":
		j.Manager = yarn
		if implied := url[len("yarn-"):]; !modeSet {
			mode.Value, mode.Origin = implied, master.Origin
		} else if mode.Value != implied {
			j.problem(noteBadValue, mode, "contradicts the master %s, so spark-submit stops.", url)
		}
	case strings.HasPrefix(url, "k8s://"):
		j.Manager, shown = kubernetes, "k8s://..."
	case strings.HasPrefix(url, "spark://"):
		j.Manager, shown = standalone, "spark://..."
	case strings.HasPrefix(url, "local"), strings.HasPrefix(url, "mesos"):
		return fmt.Errorf("%s: the master is local or Mesos, and explain covers YARN, Kubernetes and standalone: add -- --master yarn, k8s://HOST or spark://HOST:PORT", master.Origin)
	default:
		j.problem(noteBadValue, master, "is not yarn, and starts with none of k8s://, spark:// and local, so spark-submit stops.")
	}
	if mode.Value != "client" && mode.Value != "cluster" {
		j.badValue(mode, "spark-submit", errors.New("it must be client or cluster"))
	}
	if len(j.Problems) > 0 {
		return errStop
	}
	if j.Manager == kubernetes && j.Spark == spec.Spark24 {
		return errors.New("pods are modelled for Spark 3.5 and 4.1, not for --spark 2.4")
	}
	j.DeployMode = mode.Value
	if set {
		j.Settings = append(j.Settings, Value{Key: keyMaster, Value: shown, Origin: master.Origin})
	}
	j.Settings = append(j.Settings, Value{Key: keyDeployMode, Value: mode.Value, Origin: mode.Origin})

	if j.req.Nodes > 0 && j.Manager != yarn {
		j.warn(noteNoEffect, general, "--nodes has no effect: it counts YARN's nodes, and the job is on %s.", managerNames[j.Manager])
	}
	if j.workers != nil && j.Manager != standalone {
		j.warn(noteNoEffect, general, "The standalone workers have no effect: the job is on %s (%s).", managerNames[j.Manager], master.Origin)
	}
	return nil
}

var managerNames = map[string]string{yarn: "YARN", kubernetes: "Kubernetes", standalone: "a standalone cluster"}

// noMaster carries the warnings so far, since a misread file may be why the master is missing.
func (j *job) noMaster() error {
	j.warnOfNearMisses()
	text := "spark.master is not set, so Spark would run locally: add -- --master yarn, -- --master k8s://HOST, or --workers 2x8:16g for a standalone cluster"
	for _, warning := range j.Warnings {
		text += "\n" + warning.sentence()
	}
	return errors.New(text)
}
