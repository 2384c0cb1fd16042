package session

import (
	"cmp"
	"slices"

	"roost/internal/agent"
	"roost/internal/comments"
	"roost/internal/disk"
	"roost/internal/sys"
	"roost/internal/wire"
)

func init() {
	handle(wire.ReviewOpen, (*Session).openReview, ungated|slow)
	handle(wire.ReviewSend, (*Session).sendReview, ungated|slow)
}

func (s *Session) openReview(c *call, p wire.ReviewOpenParams) (wire.TabParams, error) {
	ctx, cancel := gitContext()
	defer cancel()
	review, err := s.locateReview(ctx, wire.ReviewRef{ProjectID: p.ProjectID})
	if err != nil {
		return wire.TabParams{}, err
	}
	open := wire.TabOpenParams{ProjectID: cmp.Or(p.ProjectID, review.ProjectID), Cwd: review.Dir, Title: "Review: " + review.Name}
	return s.showProgram(c, open, "review", review.Dir)
}

// reviewedAgent is the first agent of the inbox that works in the review's tree,
// one of its own project if there is a choice, or else the first of that project.
func (s *Session) reviewedAgent(review wire.Review) (tab wire.ID, name string) {
	var ranked [3][]wire.ID
	s.mu.Lock()
	for _, candidate := range s.inboxTabs() {
		project := s.ws.ProjectOf(candidate.ID)
		inTree := disk.Within(cmp.Or(candidate.Agent.Process.Dir, candidate.Cwd), review.Dir)
		inProject := project.ID == review.ProjectID
		if rank := slices.Index([]bool{inTree && inProject, inTree, inProject}, true); rank >= 0 && !project.Drawer {
			ranked[rank] = append(ranked[rank], candidate.ID)
		}
	}
	s.mu.Unlock()
	for _, id := range slices.Concat(ranked[:]...) {
		live, record := s.agentOf(id)
		if live == nil {
			continue
		}
		job := sys.Members(live.Foreground())
		if foreground, _ := s.knownAgents().First(job); agentListens(&record, foreground, job) {
			return id, cmp.Or(foreground.Source, cmp.Or(record.Owner, &agent.Owner{}).Source)
		}
	}
	return 0, ""
}

func (s *Session) sendReview(c *call, p wire.ReviewSendParams) (sent wire.ReviewSent, err error) {
	ctx, cancel := gitContext()
	defer cancel()
	review, err := s.locateReview(ctx, p.ReviewRef)
	if err != nil {
		return sent, err
	}
	key := commentsKey(review)
	if _, busy := s.tasks.sending.LoadOrStore(key, true); busy {
		return sent, wire.Errorf(wire.NotReady, "the comments are on their way already")
	}
	defer s.tasks.sending.Delete(key)
	changes, err := s.reviewDiff(c, p.ReviewRef)
	switch {
	case err != nil:
		return sent, err
	case len(changes.Comments) == 0 && blank(p.Note):
		return sent, wire.Errorf(wire.InvalidParam, "there are no comments to send")
	case changes.AgentTabID == 0:
		return sent, wire.Errorf(wire.NotFound, "no agent is running in %s; start one there and send again", review.Name)
	}
	message := wire.TabPromptParams{TabID: changes.AgentTabID, Text: comments.Message(changes.Comments, p.Note), AgentOnly: true}
	if _, err := s.deliverPrompt(message, true); err != nil {
		return sent, err
	}
	sent = wire.ReviewSent{TabID: changes.AgentTabID, Agent: changes.Agent, Comments: len(changes.Comments)}
	if p.Note == changes.Note {
		err = s.tasks.comments.SetNote(key, "")
	}
	return sent, cmp.Or(err, s.tasks.comments.Forget(key, changes.Comments), s.announceComments(review))
}
