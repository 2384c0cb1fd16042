# yaml-language-server: $schema=../workflow.schema.json
id: demo-2-week-of-dinners
description: Plans dinners, writes all the recipes at once, and makes one shopping list.
inputs:
  days: {type: integer, minimum: 1, maximum: 14, default: 7, description: How many dinners.}
  diet: {type: string, default: anything, description: "Such as vegetarian, or no nuts."}
  people: {type: integer, minimum: 1, default: 2, description: How many eat.}
model: haiku
spending_cap: {usd: 1}
initial: menu
states:
  menu:
    type: ai
    prompt: |
      Name {{ inputs.days }} different weeknight dinners. Diet: {{ inputs.diet }}.
      Let them share ingredients, so that little is wasted.
    output_schema:
      type: object
      required: [dishes]
      properties:
        dishes: {type: array, items: {type: string}, minItems: 1}
    next: recipes
  recipes:
    type: map
    over: 1..inputs.days
    node:
      type: ai
      prompt: |
        Write a recipe for {{ inputs.people }} that takes under 40 minutes. Diet: {{ inputs.diet }}.
        The dish: {{ get(states.menu.output.dishes, index) ?? ("one that is none of " + toJSON(states.menu.output.dishes)) }}
      output_schema:
        type: object
        required: [dish, ingredients, method]
        properties:
          dish: {type: string}
          ingredients: {type: array, items: {type: string}}
          method: {type: string}
    next: shopping
  shopping:
    type: ai
    prompt: |
      Merge these into one shopping list, with the amounts added up, by aisle:
      {{ flatten(map(states.recipes.output, .ingredients)) }}
    next: finished
  finished:
    type: end
    output: |
      {{ join(map(states.recipes.output, "## Day " + string(#index + 1) + ": " + .dish + "\n\n" + join(.ingredients, ", ") + "\n\n" + .method), "\n\n") }}

      ## Shopping list

      {{ states.shopping.output }}
