insert into book (title, author, copies) values ('Emma', 'Austen', 2);
insert into book (title, author, copies) values ('Persuasion', 'Austen', 0);
insert into book (title, author, copies) values ('Dracula', 'Stoker', 1);
