package session

import (
	"cmp"
	"context"
	"path/filepath"

	"roost/internal/comments"
	"roost/internal/git"
	"roost/internal/wire"
)

func init() {
	handle(wire.ReviewGet, (*Session).getReview, ungated|slow)
	handle(wire.ReviewDiff, (*Session).reviewDiff, ungated|slow)
	handle(wire.ReviewSetComment, (*Session).setComment, ungated|slow)
	handle(wire.ReviewDeleteComment, (*Session).deleteComment, ungated|slow)
	handle(wire.ReviewSetNote, (*Session).setNote, ungated|slow)
}

// commentsKey names a review in the store. A task's comments follow it to
// another folder, and do not pass to the next task in its own.
func commentsKey(review wire.Review) string {
	if review.TaskID != 0 {
		return "task " + review.TaskID.String()
	}
	return review.Dir
}

func (s *Session) getReview(_ *call, ref wire.ReviewRef) (review wire.Review, err error) {
	ctx, cancel := gitContext()
	defer cancel()
	if review, err = s.locateReview(ctx, ref); err != nil {
		return review, err
	}
	review.AgentTabID, review.Agent = s.reviewedAgent(review)
	if review.Note, err = s.tasks.comments.Note(commentsKey(review)); err != nil {
		return review, err
	}
	review.Comments, err = s.tasks.comments.List(commentsKey(review))
	return review, err
}

func (s *Session) locateReview(ctx context.Context, ref wire.ReviewRef) (review wire.Review, err error) {
	taskRef := wire.TaskRef{TaskID: ref.TaskID}
	if ref.TaskID == 0 {
		if review, err = s.reviewOfProject(ref); err != nil {
			return review, err
		}
		taskRef.TaskID = review.TaskID
		if ref.Dir != "" || review.TaskID == 0 {
			if review.Dir, err = s.repositoryOf(ctx, ref.Dir, review.ProjectID); err != nil {
				return review, err
			}
			taskRef = wire.TaskRef{Dir: review.Dir}
		}
	}
	r, err := s.findTask(taskRef)
	if taskRef.Dir != "" && (err != nil || r.Path != review.Dir) {
		return wire.Review{Name: filepath.Base(review.Dir), Dir: review.Dir, Base: "HEAD", ProjectID: review.ProjectID}, nil
	} else if err = cmp.Or(err, r.CheckOpen()); err != nil {
		return review, err
	}
	review = wire.Review{Name: r.Name, Dir: r.Path, TaskID: r.ID, ProjectID: s.describeTask(r).ProjectID}
	review.Against, review.Base = r.Target(ctx)
	return review, nil
}

// reviewOfProject fills in the project and its task. A directory alone has no project.
func (s *Session) reviewOfProject(ref wire.ReviewRef) (wire.Review, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	project := s.ws.ProjectOf(cmp.Or(ref.TabID, s.ws.Active))
	if ref.ProjectID != 0 {
		project = s.ws.Project(ref.ProjectID)
	}
	switch {
	case ref.Dir != "" && (project == nil || ref.ProjectID+ref.TabID == 0):
		return wire.Review{}, nil
	case project == nil && ref.ProjectID == 0 && ref.TabID != 0:
		return wire.Review{}, noTab(ref.TabID)
	case project == nil:
		return wire.Review{}, wire.Errorf(wire.NotFound, "there is no such project to review")
	}
	return wire.Review{ProjectID: project.ID, TaskID: project.Task}, nil
}

func (s *Session) reviewDiff(c *call, ref wire.ReviewRef) (changes wire.ReviewChanges, err error) {
	if changes.Review, err = s.getReview(c, ref); err != nil {
		return changes, err
	}
	ctx, cancel := gitContext()
	defer cancel()
	changes.Files, err = git.ReadDiff(ctx, changes.Dir, changes.Against)
	changes.Comments = comments.Anchor(changes.Comments, changes.Files)
	return changes, err
}

func (s *Session) setComment(_ *call, p wire.ReviewCommentParams) (comment wire.Comment, err error) {
	err = s.changeComments(p.ReviewRef, func(key string) error {
		comment, err = s.tasks.comments.Set(key, p.Comment)
		return err
	})
	return comment, err
}

func (s *Session) deleteComment(_ *call, p wire.ReviewDeleteParams) (wire.Empty, error) {
	return wire.Empty{}, s.changeComments(p.ReviewRef, func(key string) error { return s.tasks.comments.Delete(key, p.CommentID) })
}

func (s *Session) setNote(_ *call, p wire.ReviewSendParams) (wire.Empty, error) {
	return wire.Empty{}, s.changeComments(p.ReviewRef, func(key string) error { return s.tasks.comments.SetNote(key, p.Note) })
}

func (s *Session) changeComments(ref wire.ReviewRef, change func(key string) error) error {
	ctx, cancel := gitContext()
	defer cancel()
	review, err := s.locateReview(ctx, ref)
	if err != nil {
		return err
	} else if err := change(commentsKey(review)); err != nil {
		return err
	}
	return s.announceComments(review)
}

func (s *Session) announceComments(review wire.Review) error {
	list, err := s.tasks.comments.List(commentsKey(review))
	if err == nil {
		s.announce(wire.ReviewChanged.Event(wire.ReviewChange{Dir: review.Dir, Comments: list}))
	}
	return err
}
