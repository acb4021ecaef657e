"""Lets lit run the GoogleTest program that is built from this folder."""

import lit.formats

config.name = "weft-unit"
config.test_format = lit.formats.GoogleTest(".", "unit-tests")
config.test_source_root = config.test_exec_root = lit_config.params["build"] + "/tests/unit"
