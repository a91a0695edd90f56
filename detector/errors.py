"""Every fault that a user can cause or mend. Each message is one line that names the cause."""


class PhonoscopeError(Exception):
    """The root of the tree: interfaces show its message, and no traceback."""


class AudioError(PhonoscopeError, ValueError):
    """Audio that can't be read or used."""


class LabelError(PhonoscopeError, ValueError):
    """A phone label, transcript or TextGrid that is not understood."""


class SettingsError(PhonoscopeError, ValueError):
    """An option or a YAML file that is wrong."""


class BundleError(PhonoscopeError):
    """A model bundle that is missing, damaged or too new."""


class CorpusError(PhonoscopeError):
    """A corpus or table that can't be read, or holds too little for the job."""


class DeviceError(PhonoscopeError):
    """A microphone that is missing or fails."""


class OutputError(PhonoscopeError):
    """A result that can't be written, or would overwrite something."""
