# The manual's import recipes, on files other than those that the page shows.  The sample exports
# all hold one study, so every tool must give the same answers, however its file was saved.
use v5.36;
use File::Temp qw(tempdir);
use Test::More;

use Harness qw(read_file write_file capture @PSQL);
use Manual;

my %recipes   = map { $_->{sql} =~ /^CREATE TABLE (\w+)/m ? ($1 => $_->{sql}) : () } Manual::blocks(read_file('docs/importing.md'));
my $directory = tempdir(CLEANUP => 1);

sub sample ($name) { return read_file("docs/examples/exports/$name") }

# What a query prints after a recipe has read this text.
sub imported ($table, $export, $query) {
	write_file("$directory/export", $export);
	write_file("$directory/script.sql", "BEGIN;\n" . $recipes{$table} =~ s/< \S+`/< $directory\/export`/r . "$query;\n");
	my (undef, $output) = capture(@PSQL, qw(--no-align --tuples-only --set=ON_ERROR_STOP=1), "--file=$directory/script.sql");
	return $output;
}

sub answers ($table, $export) {
	my $separator = $table eq 'qualtrics' ? ',' : '|';
	return imported($table, $export, <<~"SQL");
		SELECT string_agg(answer, ' ' ORDER BY answer COLLATE "C")
		FROM (SELECT right(rater, 1) || answer_labels(answer, '$separator')::text FROM $table) AS a (answer)
		SQL
}

my $study = "1{2} 1{4} 1{blue} 1{economy,law} 1{law} 1{left} 1{red} 1{right} 2{1} 2{5} 2{blue} 2{economy} 2{gray} 2{law} 2{left} 2{left}\n";

for (qw(mturk:mturk.csv mturk:mturk_crowd_form.csv toloka:toloka.tsv qualtrics:qualtrics.csv label_studio:label_studio.json)) {
	my ($table, $file) = split /:/;
	my $export = sample($file);

	is(answers($table, $export), $study, "$file gives the study");
	is(answers($table, "\xef\xbb\xbf" . $export =~ s/\n/\r\n/gr . "\r\n"), $study, "$file as Windows saves it");
	is(answers($table, $export =~ s/\n/\0\n/r), $study, "$file with a NUL byte");
	like(answers($table, sample('clicks.csv')), qr/ERROR/, "the recipe for $file refuses another kind of file");
}

is(answers('qualtrics', "Results, March\n\n" . sample('qualtrics.csv') =~ s/Survey Preview/1/r =~ s/,IP Address,1/,0,1/gr),
	$study, 'Qualtrics with numeric values, under a title');
like(answers('qualtrics', sample('qualtrics.csv') =~ s/^"\{.*\n//mr), qr/ERROR.*line 2 of export/s,
	'Qualtrics with its questions left under the header');
is(imported('qualtrics', sample('qualtrics.csv'), 'SELECT count(DISTINCT item) FROM qualtrics'), "8\n",
	'its standard columns are not items');
is(imported('mturk', "Answer.tone;AssignmentStatus;WorkerId;Input.story\nwarm;Approved;W1;tax\n", 'TABLE mturk'),
	"tone|tax|W1|warm\n", 'Mechanical Turk in another order, with semicolons');
is(imported('mturk', "WorkerId,AssignmentStatus,Input.story,Answer.tone.label\nW1,Approved,tax,warm\n", 'TABLE mturk'),
	"tone|tax|W1|warm\n", "a classifier's answer has the name of its question");
is(imported('qualtrics', "Status,Finished,ResponseId,Q1,2_Q3\n0,1,R_1,yes,red\n", 'TABLE qualtrics ORDER BY 1'),
	"Q1|Q1|R_1|yes\nQ3|2_Q3|R_1|red\n", 'the questions of a loop are items');
is(imported('toloka', sample('toloka.tsv'), 'TABLE gold'), "court|blue\n", 'control tasks give gold');
like(answers('label_studio', '[{"id": 1, "annotator": 1, "leaning": "red"}]'), qr/ERROR.*"annotations"/, 'JSON-MIN is refused');
is(imported('spreadsheet', "id,name,tax\n7,Ann,red\n", "SELECT * FROM spreadsheet WHERE item = 'tax'"), "Ann|tax|red\n",
	'a spreadsheet takes any id');
like(imported('spreadsheet', "Name,tax,court,Remarks\nAnn,red,red,checked\n", 'TABLE spreadsheet'), qr/WARNING.*"Remarks"/,
	'and names a column that is no item');

my $western = "name,tax\nZo\xeb,red\n";
like(imported('spreadsheet', $western, 'TABLE spreadsheet'), qr/invalid (multibyte character|byte sequence)/, 'an encoding is not guessed');
{
	local $recipes{spreadsheet} = "\\encoding WIN1252\n$recipes{spreadsheet}";
	is(imported('spreadsheet', $western, 'SELECT ascii(right(rater, 1)) FROM spreadsheet'), "235\n", 'but it can be named');
}

my $clicks = "story,reader,leaning,rated_at\ntax,r1,red,%s\ntax,r1,blue,%s\n";
is(imported('latest', sample('clicks.csv'), 'SELECT * FROM latest ORDER BY 1, 2'), "court|r1|blue\ntax|r1|red\ntax|r2|red\n",
	'the last answers are kept');
like(imported('latest', sprintf($clicks, '02/01/2024', '01/02/2024'), 'TABLE latest'), qr/days or months/, 'day-first dates');
like(imported('latest', sprintf($clicks, ('2024-01-02 09:00') x 2), 'TABLE latest'), qr/\(tax, r1\) is duplicated/,
	'two answers in one minute');

done_testing;
