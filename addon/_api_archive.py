"""Public names, gathered by api.py."""

from .archive_export import ExportResult, export_archive
from .archive_import import ImportedArchive, import_archive

__all__ = ["ExportResult", "ImportedArchive", "export_archive", "import_archive"]
