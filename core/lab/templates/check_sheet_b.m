function passed = check_sheet_b()
%CHECK_SHEET_B Tests your six functions for sheet B, and says what is wrong. Made by Fitscope.
%   Put this file in the folder with your own, and type check_sheet_b in MATLAB or Octave.
%   Each column is one sample, and indices count from 1. A model may be anything that you like.
%
%   mapForPolynom(x, k)          (k+1) x N: rows x^k, ..., x, 1
%   trainRegrPolynom(x, y, k)    a model
%   predRegrPolynom(model, x)    1 x N predictions
%   findkNN(xtr, xtst, k)        k x M indices, nearest first
%   trainRegrKNN(x, y, k)        a model
%   predRegrKNN(model, x)        1 x N predictions: the mean y of the k nearest

names = {'mapForPolynom', 'trainRegrPolynom', 'predRegrPolynom', 'findkNN', 'trainRegrKNN', 'predRegrKNN'};
cases = all_cases();
verdicts = [judge_three(names(1:3), cases), judge_three(names(4:6), cases)];
for i = 1:6
    fprintf('%-17s %s\n', names{i}, verdicts(i).status);
    for j = 1:numel(verdicts(i).lines)
        fprintf('    %s\n', verdicts(i).lines{j});
    end
end
right = sum(strcmp({verdicts.status}, 'ok'));
fprintf('\n%d of 6 functions are right.\n', right);
if nargout > 0
    passed = right == 6;
end
end

function verdicts = judge_three(names, cases)
% A helper, and a model's two functions. A model is judged by its predictions, so those are tested together.
verdicts = repmat(verdict('ok', {}), 1, 3);
present = cellfun(@(name) any(exist(name) == [2 3 6 103]), names);
if present(1)
    [culprits, lines] = first_fault(names(1), cases.(names{1}));
    if ~isempty(culprits)
        verdicts(1) = verdict('WRONG', lines);
    end
end
if present(2) && present(3)
    [culprits, lines] = first_fault(names(2:3), cases.(names{2}));
    if ~isempty(culprits) && ~(present(1) && strcmp(verdicts(1).status, 'ok'))
        verdicts(2:3) = verdict('not judged', {['The fault may come from ' names{1} '. Fix that first.']});
    elseif isequal(culprits, 1)
        verdicts(2:3) = [verdict('WRONG', lines), verdict('not judged', {['Fix ' names{2} ' first.']})];
    elseif isequal(culprits, 2)
        verdicts(3) = verdict('WRONG', lines);
    elseif ~isempty(culprits)
        verdicts(2:3) = [verdict('SUSPECT', lines), verdict('SUSPECT', {['See ' names{2} '.']})];
    end
else
    absent = names{2 + present(2)};
    verdicts(2:3) = verdict('not judged', {['It can only be tested together with ' absent '.']});
end
for i = find(~present)
    verdicts(i) = verdict('MISSING', {['There is no file ' names{i} '.m in this folder or on the path.']});
end
end

function v = verdict(status, lines)
v = struct('status', status, 'lines', {lines});
end

function [culprits, lines] = first_fault(names, cases)
% culprits are the places in names of the functions that the fault may lie in: none if every case passes.
for i = 1:numel(cases)
    [culprits, lines] = try_case(names, cases{i}, i == 1);
    if ~isempty(culprits)
        return
    end
end
end

function [culprits, lines] = try_case(names, c, is_first)
inputs = struct2cell(c.inputs);
shown = cellfun(@(name) [name ' = ' mat2str(c.inputs.(name))], fieldnames(c.inputs)', 'UniformOutput', false);
culprits = 1;
doubt = {};
try
    got = feval(names{1}, inputs{:});
    if numel(names) == 2
        shown{end + 1} = ['predicting at ' mat2str(c.query)];
        stored = fieldnames(c.stored)';
        unseen = stored(~cellfun(@(name) holds(got, c.stored.(name)), stored));
        culprits = 2;
        if ~isempty(unseen)
            culprits = [1 2];
            doubt = {['The fault is here or in ' names{2} '. ' ...
                'Not found in the model as the sheet has it: ' strjoin(unseen, ', ') '.']};
        end
        got = feval(names{2}, got, c.query);
    end
catch failure
    lines = {['It raised an error: ' described(failure, names)]};
    if ~is_first
        lines{end + 1} = c.hint;
    end
    lines = [lines, doubt, shown];
    return
end
if ~isnumeric(got) || ndims(got) > 2
    lines = [{'The result is not a matrix of numbers.'}, doubt];
    return
end
got = full(double(got));
if same(got, c.right)
    culprits = [];
    lines = {};
    return
end
[lines, in_training] = explain(got, c);
if in_training && ~isempty(doubt)
    culprits = 1;
    doubt = {};
end
if isempty(lines)
    if ~isequal(size(got), size(c.right))
        lines = {sprintf('The result is %d x %d, but it must be %d x %d.', size(got), size(c.right))};
    end
    lines{end + 1} = c.hint;
end
lines = [lines, doubt, shown, {['expected ' mat2str(c.right, 6)], ['yours    ' mat2str(got, 6)]}];
end

function [lines, in_training] = explain(got, c)
% The known slips that give this result, and whether they lie in training.
transposed = 'The result is transposed: each sample must be a column.';
lines = {};
in_training = false;
if same(got.', c.right)
    lines = {transposed};
    return
end
for i = 1:numel(c.slips)
    slip = c.slips{i};
    if same(got, slip.result)
        lines = {slip.message};
    elseif same(got.', slip.result)
        lines = {transposed, slip.message};
    end
    if ~isempty(lines)
        in_training = slip.in_training;
        return
    end
end
end

function found = holds(model, wanted)
% Whether some part of the model, be it a matrix, a struct or a cell array, has the wanted numbers.
if isstruct(model)
    model = struct2cell(model);
end
if iscell(model)
    found = any(cellfun(@(part) holds(part, wanted), model(:)));
elseif isnumeric(model) && isvector(model) && isvector(wanted)
    found = same(double(model(:)), wanted(:));
else
    found = isnumeric(model) && same(double(model), wanted);
end
end

function yes = same(got, right)
yes = isequal(size(got), size(right)) && all(abs(got(:) - right(:)) <= 1e-5 * (1 + abs(right(:))));
end

function words = described(failure, names)
% The error on one line, and the line of the student's function that it came through.
words = strtrim(regexprep(failure.message, '\s+', ' '));
for i = 1:numel(failure.stack)
    frame = failure.stack(i);
    if any(strcmp(frame.name, names)) && frame.line > 0
        words = sprintf('%s (%s.m, line %d)', words, frame.name, frame.line);
        return
    end
end
end

function cases = all_cases()
cases = struct();  % The cases go here.
end
