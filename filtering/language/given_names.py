"""Common given names, and family names that often come first. Those that are also words are out."""

COMMON_NAMES = frozenset(
    """
    aaron abdul abhishek adam aditya adrian agnes ahmad ahmed aisha alan albert alberto alejandra
    alejandro aleksandra alessandra alessandro alex alexander alexandra alexandre alexei alfred ali
    alice alicia alison allen amanda amelia amir amit amy ana anand anders andre andrea andreas
    andrei andres andrew andy angela anil anita anja ann anna anne anthony antoine anton antonio
    arash arjun arnaud arthur arun ashish ashley barbara barry beatriz ben benjamin bernard
    bernhard beth betty bob boris brad bradley brandon brenda brendan brett brian bruce bruno bryan
    camille carl carla carlo carlos carmen carol caroline carolyn catherine cecilia charles charlie
    charlotte chiara chris christian christina christine christoph christophe christopher claire
    clara claude claudia claudio colin craig cristina cynthia dan dana daniel daniela daniele
    danielle dave david davide deborah deepak denis dennis derek diana diane diego dimitri dimitrios
    dmitry dominik don donald donna doug douglas dylan ed eduardo edward elena eli elisa elisabeth
    elizabeth ellen emilie emily emma emmanuel enrico eric erica erik erin esther ethan eugene eva
    evan fabian fabio fatemeh fatima federico felipe felix fernando fiona florian francesca
    francesco francis francisco francois frank fred frederic gabriel gabriela gabriele gary gaurav
    geoff geoffrey georg george georgios gerald gerard giovanni giulia giuseppe glenn gloria gordon
    graham greg gregory guido guillaume gustavo hamid hannah hans harold harry hassan heather helen
    helena henrik henry holly hossein howard hugo ian ibrahim igor irene irina isaac isabel isabella
    isabelle ivan jack jacob jacques jakob james jamie jan jane janet jared jason javier jay jean
    jeff jeffrey jennifer jenny jens jeremy jerome jerry jesse jessica jill jim joan joanna joao joe
    joel johan johanna johannes john jon jonas jonathan jordan jorge jose joseph josh joshua joyce
    juan judith judy julia julian julie julien justin kai karen karim karin karl kate katharina
    katherine kathleen kathryn katie keith kelly ken kenneth kevin klaus konstantinos krishna
    kristen kristin kumar kurt kyle larry lars laura lauren laurent lawrence lea leo leon leonardo
    leslie liam linda lisa lorenzo louis louise luca lucas lucia lucy luis lukas luke lynn mahdi
    manuel marc marcel marco marcos marcus margaret maria marie marina mario mark markus marta
    martha martin martina mary maryam massimo mathias mathieu matt matteo matthew matthias max
    maxime maximilian megan mehdi melanie melissa michael michal michel michele michelle miguel mike
    mikhail miriam mohamed mohammad mohammed monica moritz muhammad mustafa nadia nancy natalia
    natalie nathan neha neil nicholas nick nicola nicolas nicole nikhil nikolaos nils nina noah nora
    norman olga oliver olivia olivier omar oscar pablo pamela paola paolo pascal patricia patrick
    paul paula pavel pedro peter phil philip philipp philippe pierre piotr pooja prakash priya
    rachel rafael rahul raj rajesh ralph ramesh randy raphael ravi raymond rebecca reza ricardo
    riccardo richard rick rita rob robert roberto robin rodrigo roger rohit roland ron ronald ross
    roy russell ruth ryan sabine sally sam samantha samuel sandeep sandra sanjay sara sarah scott
    sean sebastian sebastien sergei sergey sergio shannon sharon silvia simon simone sofia sophia
    sophie stefan stefano steffen stephane stephanie stephen steve steven stuart sunil suresh susan
    suzanne sven sylvia tamara tanya ted teresa terry theodore thomas tim timothy tina tobias todd
    tom tomas tommaso tony travis trevor tyler ulrich valentina valerie vanessa vera veronica victor
    victoria vijay vikram vincent vivek vladimir walter wayne wendy william wolfgang xavier yann
    yuri yves zachary zoe
    cai cao chan chang chen cheng cho choi chung deng ding dong feng fu gao guo han hong hu huang
    hui jia jian jiang jie jin jing jun jung kang kim lee lei li liang lim lin liu lu luo ming
    nguyen peng qi qian qiang shen shi tan tang tao tian tran wang wei wen wong wu xia xiang xiao
    xie xin xu yan yang yao ye yi ying yong yoon yu yuan yue yun zeng zhang zhao zhen zheng zhou zhu
    """.split()  # noqa: SIM905
)
