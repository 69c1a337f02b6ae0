"""Errors that a user can act on. Each message names the thing at fault and the remedy."""


class NebelError(Exception):
    """The root of every expected failure."""


class UsageError(NebelError):
    """The caller asked for something that makes no sense."""


class UnusableDocumentError(NebelError):
    """One document cannot be learnt from. It is set aside with this reason, and the rest go on."""


class WorkspaceBusyError(NebelError):
    """Another learner holds the workspace."""
