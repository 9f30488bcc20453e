"""validate.py SCHEMA RECIPE...: prints each recipe that the schema refuses, and why."""
import json
import sys

import jsonschema
import yaml

with open(sys.argv[1], encoding="utf-8") as file:
    schema = json.load(file)
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
for path in sys.argv[2:]:
    with open(path, "rb") as file:
        # JSON's keys are all text.
        recipe = json.loads(json.dumps(yaml.safe_load(file)))
    error = jsonschema.exceptions.best_match(validator.iter_errors(recipe))
    if error:
        print(f"{path}: {error.message}")
