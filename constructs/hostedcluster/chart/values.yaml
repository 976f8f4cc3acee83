# The hostedcluster package holds the defaults and sets every value.
# values.schema.json describes them.
{}
