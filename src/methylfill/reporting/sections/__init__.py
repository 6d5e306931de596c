"""The sections of the report: a module and a template of one name each, listed in report/registry.py."""
